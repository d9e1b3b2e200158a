import { useContext, useEffect, useId, useRef, useState } from "preact/hooks";
import type { Label } from "../labels";
import { useAction, useSay, ViewContext } from "./connection";
import type { SectionName } from "./consultation";
import { Alert } from "./pieces";
import type { Item } from "./shapes";

const FORMS: Record<SectionName, { text: string; status?: string; statuses?: Label[] }> = {
  plan: { text: "title", status: "status", statuses: ["pending", "in_progress", "completed", "blocked"] },
  conclusions: { text: "text", status: "confidence", statuses: ["tentative", "supported"] },
  follow_ups: { text: "question" },
  doubts: { text: "claim", status: "status", statuses: ["open", "resolved"] },
};

export function ItemForm({ section, item, close }: { section: SectionName; item?: Item; close(): void }) {
  const say = useSay();
  const { act, error } = useAction();
  const { evidence } = useContext(ViewContext);
  const evidenceList = useId();
  const form = FORMS[section];
  const id = item?.id;
  const [text, setText] = useState(item?.text ?? "");
  const [check, setCheck] = useState(item?.check ?? "");
  const [cited, setCited] = useState(item?.cited.join(", ") ?? "");
  const [status, setStatus] = useState<string | undefined>(form.statuses?.find((each) => each === item?.status) ?? form.statuses?.[0]);
  const first = useRef<HTMLTextAreaElement>(null);
  useEffect(() => first.current?.focus(), []);
  const closeIfDone = (result: unknown) => result !== undefined && close();

  function save(event: Event): void {
    event.preventDefault();
    const fields = {
      [form.text]: text,
      ...(form.status && { [form.status]: status, evidence_ids: cited }),
      ...(section === "doubts" && { next_action: check }),
    };
    const saved = id ? act("edit_item", { id, fields }) : act("add_item", { section, fields });
    saved.then(closeIfDone);
  }
  return (
    <form class="pf-form pf-stack" onSubmit={save} onKeyDown={(event) => event.key === "Escape" && close()}>
      <label>
        {say("field_text")}
        <textarea ref={first} required value={text} onInput={(event) => setText(event.currentTarget.value)} />
      </label>
      {section === "doubts" && (
        <label>
          {say("field_check")}
          <input required value={check} onInput={(event) => setCheck(event.currentTarget.value)} />
        </label>
      )}
      {form.statuses && (
        <div class="pf-row">
          <label>
            {say("field_evidence")}
            <input list={evidenceList} value={cited} onInput={(event) => setCited(event.currentTarget.value)} />
          </label>
          <datalist id={evidenceList}>
            {evidence.filter((each) => !each.failed).map((each) => <option value={each.id} label={each.title} />)}
          </datalist>
          <label>
            {say("field_status")}
            <select value={status} onChange={(event) => setStatus(event.currentTarget.value)}>
              {form.statuses.map((each) => <option value={each}>{say(each)}</option>)}
            </select>
          </label>
        </div>
      )}
      <Alert text={error} />
      <div class="pf-row">
        <button type="submit">{say("save")}</button>
        <button type="button" onClick={close}>{say("cancel")}</button>
        {id && section !== "doubts" && (
          <button type="button" onClick={() => act("remove_item", { id }).then(closeIfDone)}>{say("remove")}</button>
        )}
      </div>
    </form>
  );
}
