import type { AnyModel } from "@anywidget/types";
import { useEffect, useState } from "preact/hooks";
import type { Consultation, EvidencePage } from "./types";

/** The widget that holds a consultation's parts, each under a key such as `turn:3`. */
export type Store = AnyModel & { attributes: Record<string, unknown> };

export interface PageRequest {
  id: string;
  row?: number;
  column?: string;
  start?: number;
}

function parts<T>(store: Store, kind: string): T[] {
  return Object.entries(store.attributes)
    .filter(([key, value]) => key.startsWith(`${kind}:`) && value !== null)
    .map(([, value]) => value as T & { order: number })
    .sort((a, b) => a.order - b.order);
}

function read(store: Store): Consultation {
  return {
    overview: store.get("overview"),
    draft: store.get("draft")?.html ?? "",
    turns: parts(store, "turn"),
    answers: parts(store, "answer"),
    items: parts(store, "item"),
    evidence: parts(store, "evidence"),
  };
}

export function useConsultation(store: Store): Consultation {
  const [consultation, setConsultation] = useState(() => read(store));
  useEffect(() => {
    const update = () => setConsultation(read(store));
    store.on("change", update);
    update();
    return () => store.off("change", update);
  }, [store]);
  return consultation;
}

/** Rows stay in the kernel until someone asks for them. Null while the answer is on its way. */
export function useEvidencePage(model: AnyModel, request: PageRequest): EvidencePage | null {
  const [page, setPage] = useState<EvidencePage | null>(null);
  useEffect(() => {
    const ticket = Math.random();
    const receive = (message: { ticket: number; page: EvidencePage }) => {
      if (message.ticket === ticket) setPage(message.page);
    };
    setPage(null);
    model.on("msg:custom", receive);
    model.send({ ...request, ticket });
    return () => model.off("msg:custom", receive);
  }, [model, request]);
  return page;
}
