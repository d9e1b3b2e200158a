import type { ComponentChildren } from "preact";
import { useContext, useLayoutEffect, useRef, useState } from "preact/hooks";
import { useSay, ViewContext } from "./connection";
import { isEnter, makeOneTabStop, moveWithArrows } from "./keyboard";

const SHORT_CELL = 12;
const MOST_SIDE_BY_SIDE = 5;

/** In a narrow view a row's short values stay in columns, under its name. Each other cell needs its heading. */
function prepareForNarrowView(table: HTMLTableElement): void {
  const [headings = [], ...rows] = [...table.rows].map((row) => [...row.cells]);
  const length = (cell?: HTMLElement) => [...(cell?.childNodes ?? [])].filter((node) => node.nodeName !== "BUTTON").map((node) => node.textContent).join("").length;
  const isShort = (lengths: number[]) => Math.max(...lengths) <= 2 * SHORT_CELL && lengths.filter((each) => each > SHORT_CELL).length <= lengths.length / 2;
  const short = headings.map((_, at) => at).filter((at) => at > 0 && isShort(rows.map((row) => length(row[at]))));
  const inColumns = short.slice(0, MOST_SIDE_BY_SIDE);
  for (const row of [headings, ...rows]) {
    row.forEach((cell, at) => {
      if (inColumns.includes(at)) cell.classList.add("pf-short");
      else if (at > 0) cell.dataset.label = headings[at]?.textContent ?? "";
    });
  }
}

/** Only for HTML that the kernel has escaped. */
export function Html({ html }: { html: string }) {
  const text = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    if (!text.current) return;
    makeOneTabStop(text.current);
    text.current.querySelectorAll("table").forEach(prepareForNarrowView);
  }, [html]);
  return <div class="pf-text" ref={text} onKeyDown={moveWithArrows} dangerouslySetInnerHTML={{ __html: html }} />;
}

export function Alert({ text }: { text: string }) {
  return text ? <p class="pf-notice" role="alert">{text}</p> : null;
}

export function OutdatedTag() {
  return <span class="pf-tag pf-is-outdated">{useSay()("outdated_tag")}</span>;
}

/** The workbench hears the click, as it does those on a citation inside HTML. */
export function Citations({ ids }: { ids: string[] }) {
  const say = useSay();
  const { evidence } = useContext(ViewContext);
  const cited = evidence.filter((each) => ids.includes(each.id) && !each.failed);
  return (
    <>
      {cited.map(({ id, title }) => {
        const words = say("source", { names: title });
        return <button class="pf-cite" data-cite={id} title={words} aria-label={words} />;
      })}
    </>
  );
}

/** Its content is made only while it is open, as that may ask the kernel for something. */
export function Fold({ name, summary, children }: { name: string; summary: string; children: ComponentChildren }) {
  const [isOpen, setOpen] = useState(false);
  return (
    <details class={`pf-fold pf-${name}`} data-focus-scope onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary class="pf-muted" data-focus>{summary}</summary>
      {isOpen && <div class="pf-stack">{children}</div>}
    </details>
  );
}

interface TextBoxProps {
  label: string;
  value: string;
  onInput(value: string): void;
  onSend(): void;
}

export function TextBox({ label, value, onInput, onSend }: TextBoxProps) {
  function onKeyDown(event: KeyboardEvent): void {
    if (!isEnter(event) || event.shiftKey) return;
    event.preventDefault();
    if (value.trim()) onSend();
  }
  return (
    <textarea
      data-focus
      rows={1}
      aria-label={label}
      placeholder={label}
      value={value}
      onInput={(event) => onInput(event.currentTarget.value)}
      onKeyDown={onKeyDown}
    />
  );
}

/** Never `disabled`, which would drop the focus as soon as the box is emptied. */
export function SendButton({ label, text, onSend }: { label: string; text: string; onSend(): void }) {
  const isEmpty = !text.trim();
  return <button aria-disabled={isEmpty} onClick={isEmpty ? undefined : onSend}>{label}</button>;
}
