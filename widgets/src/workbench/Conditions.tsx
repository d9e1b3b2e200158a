import { useRef, useState } from "preact/hooks";
import { useAction, useSay } from "./connection";
import { isEnter } from "./keyboard";
import { Alert } from "./pieces";
import type { Control, Turn } from "./shapes";

interface Props {
  control: Control;
  isFixed: boolean;
  /** Resolves to whether the kernel took it. An empty value drops the condition. */
  change(value: string): Promise<boolean>;
}

function Condition({ control: { label, value, options }, isFixed, change }: Props) {
  const say = useSay();
  const [shown, show] = useState(value);
  const unsent = useRef<string | null>(null);
  const choices = Object.entries(options);
  async function send(next: string): Promise<void> {
    show(next);
    if (next.trim() === value) return;
    // The new answer has its own controls. Only words that were refused stay, to be put right.
    if ((await change(next)) || choices.length > 0) show(value);
  }
  function type(words: string): void {
    show(words);
    unsent.current = words;
  }
  /** On Enter or on leaving the box, and only once if both happen. */
  function sendTyped(): void {
    if (unsent.current !== null) void send(unsent.current);
    unsent.current = null;
  }
  return (
    <span class="pf-condition">
      <label>
        {label}
        {choices.length > 0 ? (
          <select value={shown} disabled={isFixed} onChange={(event) => send(event.currentTarget.value)}>
            {choices.map(([each, words]) => <option value={each}>{words}</option>)}
          </select>
        ) : (
          <input
            value={shown}
            disabled={isFixed}
            size={Math.max(shown.length, 2)}
            autocomplete="off"
            spellcheck={false}
            onInput={(event) => type(event.currentTarget.value)}
            onBlur={sendTyped}
            onKeyDown={(event) => isEnter(event) && sendTyped()}
          />
        )}
      </label>
      {!isFixed && <button class="pf-quiet" aria-label={say("drop_condition", { label })} title={say("drop_condition", { label })} onClick={() => change("")}>×</button>}
    </span>
  );
}

/** What the answer applied. Changing one asks the question again. */
export function Conditions({ turn, canAskAgain }: { turn: Turn; canAskAgain: boolean }) {
  const say = useSay();
  const { act, error } = useAction();
  const changer = (name: string) => async (value: string) => (await act("ask_again", { turn: turn.turn, changes: { [name]: value } })) !== undefined;
  return (
    <div class="pf-conditions pf-row pf-muted" role="group" aria-label={say("conditions")}>
      {turn.controls.map((control) => <Condition key={control.name} control={control} isFixed={!canAskAgain} change={changer(control.name)} />)}
      <Alert text={error} />
    </div>
  );
}
