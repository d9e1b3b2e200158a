import type { AnyModel } from "@anywidget/types";
import { useChanges } from "../kernel";
import type { Answer, Draft, Evidence, Item, Overview, Sheet, Turn, Visual } from "./shapes";

type Part = Overview | Draft | Turn | Answer | Item | Visual | Evidence | Sheet;

/** A part with its place in the store, which stays the same when it changes. */
export type Placed<T> = T & { place: number };

export type SectionName = Item["section"];
export const SECTIONS: SectionName[] = ["plan", "conclusions", "follow_ups", "doubts"];

export interface Consultation {
  overview: Overview;
  draft: string;
  turns: Turn[];
  /** An earlier student's, in a view that the present one may be looking at. */
  setAside: Turn[];
  /** The numbers of those whose answers are out of date, whether or not this view shows them. */
  outdated: number[];
  answers: Answer[];
  items: Placed<Item>[];
  visuals: Visual[];
  evidence: Evidence[];
  sheets: Sheet[];
  /** The present student's latest question, whether or not this view shows it. */
  latest: Turn | undefined;
  /** Whether this view shows that question, and so takes the next. */
  isCurrent: boolean;
}

/** The store's attributes are `p0`, `p1` and so on. A removed part leaves a null. */
function partsIn(store: AnyModel): Placed<Part>[] {
  const parts: Placed<Part>[] = [];
  for (let place = 0; store.get(`p${place}`) !== undefined; place++) {
    const part = store.get(`p${place}`);
    // In place, since a chart is drawn again whenever its part is a new object.
    if (part) parts.push(Object.assign(part, { place }));
  }
  return parts;
}

/** What this view shows: its own questions' parts, or else the board as it stands. */
export function useConsultation(model: AnyModel, store: AnyModel): Consultation {
  useChanges(model);
  useChanges(store);
  const parts = partsIn(store);
  const all = <K extends Part["part"]>(kind: K) => parts.filter((each) => each.part === kind) as Placed<Extract<Part, { part: K }>>[];
  const own: number[] | null = model.get("_turns");
  const turns = all("turn");
  const isOwn = ({ turn }: { turn: number }) => own === null || own.includes(turn);
  const isCurrent = isOwn({ turn: turns.length });
  function isShown(part: Item | Visual): boolean {
    if (part.retired) return !isCurrent && part.turn === own?.at(-1);
    return isCurrent || isOwn(part);
  }
  const overview = all("overview")[0] as Overview;
  const isFormer = ({ turn }: Turn) => turn <= overview.former_turns;
  const isSetAside = (turn: Turn) => isCurrent && isFormer(turn);
  return {
    overview: isCurrent ? overview : { ...overview, stale: [], pending: [] },
    draft: all("draft")[0]?.html ?? "",
    turns: turns.filter((each) => isOwn(each) && !isSetAside(each)),
    setAside: turns.filter((each) => isOwn(each) && isSetAside(each)),
    outdated: turns.filter((each) => each.is_outdated).map((each) => each.turn),
    answers: all("answer"),
    items: all("item").filter(isShown),
    visuals: all("visual").filter((each) => isShown(each) && isOwn(each)),
    evidence: all("evidence"),
    sheets: all("sheet"),
    latest: turns.filter((each) => !isFormer(each)).at(-1),
    isCurrent,
  };
}
