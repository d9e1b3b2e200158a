import { useEffect, useRef, useState } from "preact/hooks";
import type { Label } from "../labels";
import { useAction, useSay } from "./connection";
import { Alert } from "./pieces";
import type { Item, SectionName } from "./types";

const FORMS: Record<SectionName, { text: string; status?: string; statuses?: Label[] }> = {
  plan: { text: "title", status: "status", statuses: ["pending", "in_progress", "completed", "blocked"] },
  conclusions: { text: "text", status: "confidence", statuses: ["tentative", "supported"] },
  follow_ups: { text: "question" },
  doubts: { text: "claim", status: "status", statuses: ["open", "resolved"] },
};

export function ItemForm({ section, item, close }: { section: SectionName; item?: Item; close(): void }) {
  const say = useSay();
  const { act, error } = useAction();
  const form = FORMS[section];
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
    act("save_item", { section, id: item?.id ?? null, fields }).then(closeIfDone);
  }
  return (
    <form class="pf-form pf-stack" onSubmit={save}>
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
            <input value={cited} onInput={(event) => setCited(event.currentTarget.value)} />
          </label>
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
        {item && section !== "doubts" && (
          <button type="button" onClick={() => act("remove_item", { id: item.id }).then(closeIfDone)}>{say("remove")}</button>
        )}
      </div>
    </form>
  );
}
