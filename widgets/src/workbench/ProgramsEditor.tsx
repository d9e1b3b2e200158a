import { useEffect, useState } from "preact/hooks";
import { useAction, useSay } from "./connection";
import { isEnter } from "./keyboard";
import { Alert } from "./pieces";

/** Like the grades, the major stays in the kernel until this is opened. */
export function ProgramsEditor({ version }: { version: string | null }) {
  const say = useSay();
  const { act, error } = useAction();
  const [saved, setSaved] = useState("");
  // Kept apart, so that a late reply from the kernel does not wipe what is being typed.
  const [typed, setTyped] = useState<string | null>(null);
  const text = typed ?? saved;
  async function save(words: string): Promise<void> {
    const taken = await act("save_programs", { text: words });
    if (taken === undefined) return;
    setSaved(taken);
    setTyped(null);
  }
  useEffect(() => void act("show_programs", {}).then((found) => found !== undefined && setSaved(found)), [version]);
  return (
    <>
      <label class="pf-muted pf-programs">
        {say("programs_label")}
        <input
          autocomplete="off"
          spellcheck={false}
          placeholder={say("programs_example")}
          value={text}
          onInput={(event) => setTyped(event.currentTarget.value)}
          onKeyDown={(event) => isEnter(event) && save(text)}
        />
      </label>
      <div class="pf-row">
        <button onClick={() => save(text)}>{say("save_programs")}</button>
        {version && <button onClick={() => save("")}>{say("forget_programs")}</button>}
      </div>
      <Alert text={error} />
    </>
  );
}
