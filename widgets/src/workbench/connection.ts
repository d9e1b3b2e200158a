import type { AnyModel } from "@anywidget/types";
import { createContext } from "preact";
import { useContext, useEffect, useRef, useState } from "preact/hooks";
import { KernelGone, request } from "../kernel";
import { type Language, sayIn } from "../labels";
import type { Actions, Evidence, NoModel } from "./shapes";

interface View {
  model: AnyModel;
  language: Language;
  evidence: Evidence[];
  onKernelGone(): void;
}

export const ViewContext = createContext<View>(null as never);

const PATIENCE_MS = 5000;

type Details<A extends keyof Actions> = Omit<Actions[A]["request"], "action">;

export function send<A extends keyof Actions>(model: AnyModel, language: Language, action: A, details: Details<A>) {
  return request<Actions[A]["reply"]>(model, { action, ...details }, language);
}

export function useSay() {
  return sayIn(useContext(ViewContext).language);
}

/** `act` resolves to undefined if the kernel refuses, and `error` then says why. */
export function useAction() {
  const { model, language, onKernelGone } = useContext(ViewContext);
  const say = useSay();
  const [error, setError] = useState("");
  const unanswered = useRef(new Set<string>());

  async function act<A extends keyof Actions>(action: A, details: Details<A>): Promise<Actions[A]["reply"] | undefined> {
    const key = JSON.stringify([action, details, language]);
    if (unanswered.current.has(key)) return; // a key or a button pressed twice
    unanswered.current.add(key);
    const timer = setTimeout(() => setError(say("no_kernel")), PATIENCE_MS);
    try {
      const result = await send(model, language, action, details);
      setError("");
      return result;
    } catch (failure) {
      if (failure instanceof KernelGone) onKernelGone();
      setError((failure as Error).message);
    } finally {
      clearTimeout(timer);
      unanswered.current.delete(key);
    }
  }
  return { act, error };
}

/** Tells a waiting cell whether someone is here to answer it, and learns whether a model is set. */
export function useGreeting(model: AnyModel, language: Language): NoModel | null {
  const [noModel, setNoModel] = useState<NoModel | null>(null);
  const rollCalls = model.get("_roll_calls");
  useEffect(() => void send(model, language, "greet", {}).then(setNoModel, () => {}), [model, language, rollCalls]);
  useEffect(() => () => void (model.get("_holds_cell") && send(model, language, "leave", {}).catch(() => {})), [model]);
  return noModel;
}

const DOCKED = "pathfinder-nb:docked";

/** JupyterLab says when the kernel restarts. Otherwise the next request finds out. */
export function useKernelGone(model: AnyModel): [boolean, () => void] {
  const [isGone, setGone] = useState(false);
  const panel: string = model.get("_panel");
  useEffect(() => {
    const note = () => setGone(true);
    model.on("comm_live_update", note);
    if (panel) dispatchEvent(new Event(DOCKED));
    return () => model.off("comm_live_update", note);
  }, [model]);
  useEffect(() => {
    if (!panel || !isGone) return;
    // The new kernel knows nothing of this dock, so it makes way for the next by itself.
    const closePanel = async () => ((await model.widget_manager.get_model(panel)) as AnyModel & { close(isClosed: boolean): void }).close(true);
    addEventListener(DOCKED, closePanel, { once: true });
    return () => removeEventListener(DOCKED, closePanel);
  }, [isGone]);
  return [isGone, () => setGone(true)];
}
