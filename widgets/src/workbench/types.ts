// What the kernel sends; see views/_parts.py and views/_evidence_page.py.
// A field named `html` was escaped there. Every other string is plain text.

export interface Turn {
  number: number;
  question: string;
  status: "running" | "answered" | "cancelled" | "failed";
  html: string;
  caveat: string;
}

export interface Item {
  section: SectionName;
  order: number;
  status: string;
  label: string;
  html: string;
  details: { label: string; html: string }[];
  evidence_ids: string[];
  turn: number;
}

export interface Evidence {
  id: string;
  title: string;
  summary: string;
  failed: boolean;
}

export interface Overview {
  demo: boolean;
  activity: string;
}

export type SectionName = "plan" | "conclusions" | "follow_ups" | "doubts";

export interface Consultation {
  overview: Overview;
  turns: Turn[];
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
  previous: number | null;
  next: number | null;
}
