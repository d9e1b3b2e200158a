import { useEffect, useState } from "preact/hooks";
import { useAction, useSay } from "./connection";
import { Alert } from "./pieces";

/** Like the grades, the major stays in the kernel until this is opened. */
export function ProgramsEditor({ version }: { version: string | null }) {
  const say = useSay();
  const { act, error } = useAction();
  const [text, setText] = useState("");
  const show = (saved: string | undefined) => saved !== undefined && setText(saved);
  const save = (typed: string) => act("save_programs", { text: typed }).then(show);
  useEffect(() => void act("show_programs", {}).then(show), [version]);
  return (
    <>
      <label class="pf-muted pf-programs">
        {say("programs_label")}
        <input
          autocomplete="off"
          spellcheck={false}
          placeholder={say("programs_example")}
          value={text}
          onInput={(event) => setText(event.currentTarget.value)}
          onKeyDown={(event) => event.key === "Enter" && !event.isComposing && save(text)}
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
