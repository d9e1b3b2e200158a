import type { AnyModel } from "@anywidget/types";
import { createContext } from "preact";
import { useContext, useState } from "preact/hooks";
import { request, useChanges } from "../kernel";
import { type Language, sayIn } from "../labels";
import type { Consultation, Item, Turn, Visual } from "./types";

/** The widget that holds a consultation's parts, each under a key such as `turn:3`. */
export type Store = AnyModel & { attributes: Record<string, unknown> };

export const ViewContext = createContext<{ model: AnyModel; language: Language }>(null as never);

const PATIENCE_MS = 5000;

function parts<T>(store: Store, kind: string): T[] {
  return Object.entries(store.attributes)
    .filter(([key, value]) => key.startsWith(`${kind}:`) && value !== null)
    .map(([, value]) => value as T & { order: number })
    .sort((a, b) => a.order - b.order);
}

/** What this view shows: its own questions' parts, or else the board as it stands. */
export function useConsultation(model: AnyModel, store: Store): Consultation {
  useChanges(model);
  useChanges(store);
  const own: number[] | null = model.get("_turns");
  const turns = parts<Turn>(store, "turn");
  const isOwn = ({ turn }: { turn: number }) => own === null || own.includes(turn);
  const isCurrent = isOwn({ turn: turns.length });
  const last = isCurrent ? Infinity : own?.at(-1);
  const isShown = (part: Item | Visual) => (part.retired ? part.turn === last : isCurrent || isOwn(part));
  const overview = store.get("overview");
  return {
    overview: isCurrent ? overview : { ...overview, stale: [], pending: [] },
    draft: store.get("draft")?.html ?? "",
    latest: turns.at(-1),
    isCurrent,
    turns: turns.filter(isOwn),
    answers: parts(store, "answer"),
    items: parts<Item>(store, "item").filter(isShown),
    visuals: parts<Visual>(store, "visual").filter((each) => isShown(each) && isOwn(each)),
    evidence: parts(store, "evidence"),
  };
}

export function useSay() {
  return sayIn(useContext(ViewContext).language);
}

/** `act` resolves to undefined if the kernel refuses, and `error` then says why. */
export function useAction() {
  const { model } = useContext(ViewContext);
  const say = useSay();
  const [error, setError] = useState("");
  const [busy, setBusy] = useState(false);
  async function act<T = null>(action: string, details: object = {}): Promise<T | undefined> {
    const timer = setTimeout(() => setError(say("no_kernel")), PATIENCE_MS);
    setBusy(true);
    try {
      const result = await request<T>(model, { action, ...details });
      setError("");
      return result;
    } catch (failure) {
      setError((failure as Error).message);
    } finally {
      clearTimeout(timer);
      setBusy(false);
    }
  }
  return { act, error, busy };
}
