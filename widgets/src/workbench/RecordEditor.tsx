import { useContext, useEffect, useState } from "preact/hooks";
import { useAction, useSay, ViewContext } from "./connection";
import { Alert } from "./pieces";
import type { RecordPage } from "./shapes";

function Unread({ lines }: { lines: string[] }) {
  const say = useSay();
  return (
    <div class="pf-notice pf-unread" role="alert">
      {say("unread_lines")}
      <ul>{lines.map((line) => <li><code>{line}</code></li>)}</ul>
    </div>
  );
}

/** Grades stay in the kernel until this is opened, so no saved widget state has them from here. */
export function RecordEditor({ version, hasAsked }: { version: string | null; hasAsked: boolean }) {
  const say = useSay();
  const { language } = useContext(ViewContext);
  const { act, error } = useAction();
  const [page, setPage] = useState<RecordPage | null>(null);
  const [unread, setUnread] = useState<string[]>([]);
  const [typed, setTyped] = useState<string | null>(null);
  useEffect(() => void act("show_record", {}).then((found) => found && setPage(found)), [version, language]);

  async function save(text: string, isCorrection = false): Promise<void> {
    const saved = await act("save_record", { text, is_correction: isCorrection });
    if (!saved) return;
    setPage(saved);
    setUnread(saved.unread);
    // The lines that were not understood stay in the box, to be put right.
    setTyped(saved.unread.length ? [saved.text, ...saved.unread].join("\n").trim() : null);
  }
  if (!page) return error ? <Alert text={error} /> : <p class="pf-muted">{say("loading")}</p>;
  const text = typed ?? page.text;
  // Only the person can tell a correction from another student's record.
  const mustChoose = page.text !== "" && hasAsked;
  return (
    <>
      <label class="pf-muted">
        {say("record_hint")}
        <textarea rows={7} spellcheck={false} placeholder="MAT 21A B+, ECS 20 P, PHY 9A in progress" value={text} onInput={(event) => setTyped(event.currentTarget.value)} />
      </label>
      <div class="pf-row">
        {mustChoose && <button onClick={() => save(text, true)}>{say("correct_record")}</button>}
        <button onClick={() => save(text)}>{say(mustChoose ? "replace_record" : "save_record")}</button>
        {page.text && <button onClick={() => save("")}>{say("forget_record")}</button>}
      </div>
      <Alert text={error} />
      {unread.length > 0 && <Unread lines={unread} />}
      <p role="status">{page.summary}</p>
      {page.notes.map((note) => <p class="pf-muted">{note}</p>)}
    </>
  );
}
