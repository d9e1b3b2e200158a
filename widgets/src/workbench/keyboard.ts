import type { RefObject } from "preact";
import { useEffect } from "preact/hooks";

const STOPS = "button[data-cite]:not([hidden]), [data-cite][role=button], .pf-term";

/** A text's figures and citations are one tab stop, and the arrow keys move among them. */
export function makeOneTabStop(text: HTMLElement): void {
  text.querySelectorAll<HTMLElement>(STOPS).forEach((stop, at) => (stop.tabIndex = at === 0 ? 0 : -1));
}

export function moveWithArrows(event: KeyboardEvent): void {
  const text = event.currentTarget as HTMLElement;
  const stops = [...text.querySelectorAll<HTMLElement>(STOPS)].filter((stop) => stop.checkVisibility());
  const at = stops.indexOf(event.target as HTMLElement);
  const to = { ArrowRight: at + 1, ArrowDown: at + 1, ArrowLeft: at - 1, ArrowUp: at - 1, Home: 0, End: stops.length - 1 }[event.key];
  if (at < 0 || to === undefined) return;
  event.preventDefault();
  stops[to]?.focus();
}

/** Not the Enter that picks a Pinyin candidate, of which Safari reports only the key code. */
export function isEnter(event: KeyboardEvent): boolean {
  return event.key === "Enter" && !event.isComposing && event.keyCode !== 229;
}

/** The control marked `data-focus` that belongs to this scope, and not to one inside it. */
export function focusHome(scope: Element | null): boolean {
  const marked = [...(scope?.querySelectorAll<HTMLElement>("[data-focus]") ?? [])];
  const home = marked.find((each) => each.closest("[data-focus-scope]") === scope && each.checkVisibility());
  home?.focus();
  return home !== undefined;
}

/** When the focused control goes, the focus moves to the home of the nearest scope that is left. */
export function useKeptFocus(root: RefObject<HTMLElement | null>): void {
  useEffect(() => {
    const view = root.current;
    if (!view) return;
    let path: Element[] = [];
    function follow(event: Event): void {
      const elements = event.composedPath().filter((each) => each instanceof Element);
      path = elements.slice(0, elements.indexOf(view as Element) + 1);
    }
    const observer = new MutationObserver(() => {
      const isLost = path[0] && !path[0].checkVisibility();
      if (!isLost || (path[0]?.isConnected === false && document.activeElement !== document.body)) return;
      const scopes = path.filter((each) => each.isConnected && each.matches("[data-focus-scope]"));
      if (!scopes.some(focusHome)) view.focus();
    });
    observer.observe(view, { childList: true, subtree: true, attributeFilter: ["hidden", "open"] });
    // Focus or a click anywhere else empties the path, so that the focus is never taken back.
    view.addEventListener("focusin", follow);
    const leave = (event: Event) => void (event.composedPath().includes(view) || (path = []));
    for (const name of ["focusin", "pointerdown"]) document.addEventListener(name, leave, true);
    return () => {
      observer.disconnect();
      for (const name of ["focusin", "pointerdown"]) document.removeEventListener(name, leave, true);
    };
  }, []);
}

/** The second click may land on what the first one has put there, as Stop is put for Send. */
export function ignoreSecondClick(event: MouseEvent): void {
  if (event.detail < 2 || !(event.target as HTMLElement).closest("button:not([data-repeats])")) return;
  event.preventDefault();
  event.stopPropagation();
}
