// What the kernel sends; see views/_parts.py and views/_evidence_page.py.
// A field whose name ends in `html` was escaped there. Every other string is plain text.

import type { Drawing } from "../charts/drawing";
import type { Label, Language } from "../labels";

export interface Clarification {
  question: string;
  reason: string;
  options: string[];
}

export interface Turn {
  turn: number;
  label: string;
  language: Language;
  question: string;
  status: "running" | "answered" | "needs_input" | "cancelled" | "failed";
  html: string;
  notices: string[];
  clarification: Clarification | null;
  figures: { verified: number; total: number };
  usage: { calls: number; input: string; output: string };
}

export interface Answer {
  id: string;
  turn: number;
  question: string;
  text: string;
}

export type Brief = Record<string, unknown>;

export interface Item {
  id: string | null;
  order: number;
  /** It has left the board, and only its own question's cell still shows it. */
  retired?: boolean;
  by_person: boolean;
  text: string;
  check: string;
  cited: string[];
  brief: Brief | null;
  section: SectionName;
  status: Label | "";
  html: string;
  detail_html: string;
  check_html: string;
  evidence_ids: string[];
  turn: number;
}

export interface Visual {
  section: SectionName;
  turn: number;
  retired?: boolean;
  kind: "echarts" | "html" | "svg" | "canvas";
  title: string;
  origin: "evidence" | "scenario" | "artifacts";
  rationale: string;
  assumptions: string;
  evidence_ids: string[];
  checked: boolean;
  error: string | null;
  drawing: Drawing | null;
  bundle: string;
  markup: string;
  script: string;
  data: unknown;
  height: number;
}

export interface Offer {
  lead: Label;
  briefs: { brief: Brief; about: string }[];
  public: boolean;
}

export interface Evidence {
  turn: number;
  id: string;
  title: string;
  rows: number;
  date: string;
  days: number;
  failed: boolean;
}

export interface Overview {
  demo: boolean;
  language: Language;
  pending: string[];
  stale: SectionName[];
}

export const SECTIONS = ["plan", "conclusions", "follow_ups", "doubts"] as const;
export type SectionName = (typeof SECTIONS)[number];

export interface Consultation {
  overview: Overview;
  draft: string;
  turns: Turn[];
  answers: Answer[];
  items: Item[];
  visuals: Visual[];
  /** The latest question, whether or not this view shows it. */
  latest: Turn | undefined;
  /** Whether this view shows that question, and so takes the next. */
  isCurrent: boolean;
  evidence: Evidence[];
}

export interface EvidencePage {
  id: string;
  title: string;
  source: string;
  notes: string[];
  links: string[];
  input: string | null;
  python: string;
  columns: string[];
  rows: { number: number; cells: string[] }[];
  cited_row: number | null;
  cited_column: string | null;
  previous: number | null;
  next: number | null;
}
