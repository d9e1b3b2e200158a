import { useEffect, useState } from "preact/hooks";
import type { Language } from "../labels";

export type Choice = Language | "auto";

const KEY = "pathfinder-nb:language";

function saved(): Choice {
  try {
    const choice = localStorage.getItem(KEY);
    return choice === "en" || choice === "zh" ? choice : "auto";
  } catch {
    return "auto"; // a sandboxed page has no storage
  }
}

/** Kept for the browser, and shared by every view on the page. */
export function useLanguageChoice(): [Choice, (choice: Choice) => void] {
  const [choice, setChoice] = useState(saved);
  useEffect(() => {
    const follow = (event: Event) => setChoice((event as CustomEvent<Choice>).detail);
    addEventListener(KEY, follow);
    return () => removeEventListener(KEY, follow);
  }, []);
  function choose(detail: Choice): void {
    dispatchEvent(new CustomEvent(KEY, { detail }));
    localStorage.setItem(KEY, detail);
  }
  return [choice, choose];
}
