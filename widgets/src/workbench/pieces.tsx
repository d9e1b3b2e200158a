import type { ComponentChildren } from "preact";
import { useContext, useLayoutEffect, useRef, useState } from "preact/hooks";
import { useSay, ViewContext } from "./connection";
import { makeOneTabStop, moveWithArrows } from "./keyboard";

/** In a narrow view a table's rows become cards, where each cell needs its heading. */
function labelCells(text: HTMLElement): void {
  for (const cell of text.querySelectorAll("td")) {
    cell.dataset.label = cell.closest("table")?.rows[0]?.cells[cell.cellIndex]?.textContent ?? "";
  }
}

/** Only for HTML that the kernel has escaped. */
export function Html({ html }: { html: string }) {
  const text = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    if (!text.current) return;
    makeOneTabStop(text.current);
    labelCells(text.current);
  }, [html]);
  return <div class="pf-text" ref={text} onKeyDown={moveWithArrows} dangerouslySetInnerHTML={{ __html: html }} />;
}

export function Alert({ text }: { text: string }) {
  return text ? <p class="pf-notice" role="alert">{text}</p> : null;
}

/** The workbench hears the click, as it does those on a citation inside HTML. */
export function Citations({ ids }: { ids: string[] }) {
  const say = useSay();
  const { evidence } = useContext(ViewContext);
  const cited = evidence.filter((each) => ids.includes(each.id) && !each.failed);
  return (
    <>
      {cited.map(({ id, title }, at) => (
        <button class="pf-cite" data-cite={id} title={title}>
          {cited.length > 1 ? say("source_number", { number: at + 1 }) : say("see_source")}
        </button>
      ))}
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
    // Enter also picks a Pinyin candidate. Safari then reports only the key code.
    const composing = event.isComposing || event.keyCode === 229;
    if (event.key !== "Enter" || event.shiftKey || composing) return;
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
