// See views/plan/_board.py.

export interface Card {
  name: string;
  term: string;
  course: string;
  title: string | null;
  why: string;
  rule: string | null;
  assumes: string | null;
  prerequisites: string | null;
  change: "added" | "moved" | "failed" | "repeated" | null;
}

/** A term as the kernel reads it, and as a person does. */
export type Term = [value: string, name: string];

export interface View {
  language: string;
  /** These three are HTML that the kernel has escaped. */
  head: string;
  board: string;
  foot: string;
  /** By column, from the top. */
  cards: Card[][];
  terms: Term[];
  summers: Term[];
  in_progress: string[];
  max_units: number;
  undos: string[];
  offers_cautious: boolean;
}

export type Change = "pin" | "ban" | "move" | "fail" | "summer" | "cautious" | "undo" | "cap";
export type Ask = (change: Change, value: string) => void;
export type Words = Record<string, string>;
