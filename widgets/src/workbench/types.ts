// What the kernel sends; see views/_parts.py and views/_evidence_page.py.
// A field whose name ends in `html` was escaped there. Every other string is plain text.

import type { Label, Language } from "../labels";

export interface Clarification {
  question: string;
  reason: string;
  options: string[];
}

export interface Turn {
  number: number;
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

export interface Item {
  section: SectionName;
  status: Label | "";
  html: string;
  detail_html: string;
  check_html: string;
  evidence_ids: string[];
  turn: number;
}

export interface Evidence {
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
  evidence: Evidence[];
}

export interface EvidencePage {
  id: string;
  title: string;
  source: string;
  notes: string[];
  urls: string[];
  python: string;
  columns: string[];
  rows: { number: number; cells: string[] }[];
  cited_row: number | null;
  cited_column: string | null;
  previous: number | null;
  next: number | null;
}
