import type { Ref } from "preact";

/** Only for HTML that the kernel has escaped. */
export function Html({ html }: { html: string }) {
  return <div class="pf-text" dangerouslySetInnerHTML={{ __html: html }} />;
}

export function Alert({ text }: { text: string }) {
  return text ? <p class="pf-notice" role="alert">{text}</p> : null;
}

/** The workbench hears the click, as it does those on a citation inside HTML. */
export function Citations({ ids }: { ids: string[] }) {
  return <>{ids.map((id) => <button class="pf-cite" data-cite={id}>{id}</button>)}</>;
}

interface TextBoxProps {
  label: string;
  value: string;
  box?: Ref<HTMLTextAreaElement>;
  onInput(value: string): void;
  onSend(): void;
}

export function TextBox({ label, value, box, onInput, onSend }: TextBoxProps) {
  function onKeyDown(event: KeyboardEvent): void {
    // Enter also picks a Pinyin candidate. Safari then reports only the key code.
    const composing = event.isComposing || event.keyCode === 229;
    if (event.key !== "Enter" || event.shiftKey || composing) return;
    event.preventDefault();
    if (value.trim()) onSend();
  }
  return (
    <textarea
      ref={box}
      rows={1}
      aria-label={label}
      placeholder={label}
      value={value}
      onInput={(event) => onInput(event.currentTarget.value)}
      onKeyDown={onKeyDown}
    />
  );
}
