import { type ComponentChildren, render } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { type Ask, can } from "./Controls";
import type { Card, View } from "./shapes";

interface Props {
  view: View;
  chosen: Card | undefined;
  choose: (card: Card) => void;
  ask: Ask;
  /** About the chosen card. */
  children: ComponentChildren;
}

const STEPS: Record<string, [across: number, down: number]> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

function neighbour(columns: Card[][], card: Card, [across, down]: [number, number]): Card | undefined {
  const filled = columns.filter((column) => column.length > 0);
  const at = filled.findIndex((column) => column.includes(card));
  const place = filled[at]?.indexOf(card) ?? 0;
  const column = filled[at + across];
  return column?.[Math.min(place + down, column.length - 1)];
}

/** On a board with a row a year, the last term in the chosen card's row. */
function endOfItsYear(root: HTMLElement | null, chosen: Card | undefined): Element | undefined {
  const terms = [...(root?.querySelectorAll<HTMLElement>(".pf-by-year [data-term]") ?? [])];
  const own = terms.find((term) => term.dataset.term === chosen?.term);
  return terms.filter((term) => term.offsetTop === own?.offsetTop).pop();
}

/** The kernel's drawing of the terms, with choosing, keys and dragging added. */
export function Terms({ view, chosen, choose, ask, children }: Props) {
  const root = useRef<HTMLDivElement>(null);
  const hasFocus = useRef(false);
  const dragged = useRef<Card>(undefined);
  const cards = view.cards.flat();
  const cardAt = (event: Event) => {
    const name = (event.target as Element).closest<HTMLElement>("[data-card]")?.dataset.card;
    return cards.find((card) => card.name === name);
  };

  // Under a whole degree, what is said of a card would be out of sight, so it goes under its year.
  const [slot] = useState(() => Object.assign(document.createElement("div"), { className: "pf-plan-slot" }));
  useEffect(() => () => render(null, slot), [slot]);
  useLayoutEffect(() => {
    const before = endOfItsYear(root.current, chosen) ?? root.current;
    if (before?.nextElementSibling !== slot) before?.after(slot);
    render(children, slot);
  });

  // A new plan replaces every card, so the focus has to be put back.
  hasFocus.current = !!root.current?.querySelector("[data-card]:focus");
  useLayoutEffect(() => {
    const current = chosen ?? cards[0];
    for (const element of root.current?.querySelectorAll<HTMLElement>("[data-card]") ?? []) {
      const isCurrent = element.dataset.card === current?.name;
      element.tabIndex = isCurrent ? 0 : -1;
      element.ariaCurrent = isCurrent && chosen ? "true" : null;
      if (isCurrent && chosen && hasFocus.current) element.focus();
    }
    for (const arrow of root.current?.querySelectorAll<SVGElement>("path") ?? []) {
      arrow.classList.toggle("pf-chosen", [arrow.dataset.from, arrow.dataset.to].includes(chosen?.name));
    }
  });

  function onKeyDown(event: KeyboardEvent) {
    const card = cardAt(event);
    if (!card || event.ctrlKey || event.metaKey || event.altKey) return;
    const step = STEPS[event.key];
    const key = event.key.toLowerCase();
    const place = (kind: "pin" | "move" | "fail", term: string) => can(kind, card) && ask(kind, `${card.course}=${term}`);
    if (step && event.shiftKey) {
      const term = view.terms[view.terms.findIndex(({ value }) => value === card.term) + step[0]];
      if (term && term.value !== card.term) place("move", term.value);
    } else if (step) choose(neighbour(view.cards, card, step) ?? card);
    else if (key === "p") place("pin", card.term);
    else if (key === "b" && card.course) ask("ban", card.course);
    else if (key === "f") place("fail", card.term);
    else return;
    event.preventDefault();
    event.stopPropagation();
  }

  function onDrop(event: DragEvent) {
    const term = (event.target as Element).closest<HTMLElement>("[data-term]")?.dataset.term;
    const card = dragged.current;
    if (!card || !term || term === card.term || !can("move", card)) return;
    event.preventDefault();
    choose(card);
    ask("move", `${card.course}=${term}`);
  }

  function onChoice(event: Event) {
    const card = cardAt(event);
    if (card) choose(card);
  }

  return (
    <div
      ref={root}
      class="pf-stack"
      dangerouslySetInnerHTML={{ __html: view.board_html }}
      onClick={onChoice}
      onFocusIn={onChoice}
      onKeyDown={onKeyDown}
      onDragStart={(event) => (dragged.current = cardAt(event))}
      onDragEnd={() => (dragged.current = undefined)}
      onDragOver={(event) => dragged.current && event.preventDefault()}
      onDrop={onDrop}
    />
  );
}
