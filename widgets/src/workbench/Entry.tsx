import { useState } from "preact/hooks";
import { useAction, useSay } from "./connection";
import { ItemForm } from "./ItemForm";
import { Alert, Citations, Html } from "./pieces";
import type { Item } from "./shapes";

interface Props {
  item: Item;
  isOld: boolean;
  /** Missing where the view has no input box. */
  fillDraft?: (text: string) => void;
}

export function Entry({ item, isOld, fillDraft }: Props) {
  const say = useSay();
  const { act, error } = useAction();
  const [editing, setEditing] = useState(false);
  const { id, section, brief } = item;
  if (editing) return <li data-focus-scope><ItemForm section={section} item={item} close={() => setEditing(false)} /></li>;
  const canEdit = id !== null && !item.retired && section !== "follow_ups";
  return (
    <li class="pf-entry" data-focus-scope>
      <div>
        {section === "follow_ups" && fillDraft ? (
          <button class="pf-follow-up" onClick={() => fillDraft(item.text)}>{item.text}</button>
        ) : (
          <Html html={item.html} />
        )}
        {item.detail_html && <div class="pf-muted"><Html html={item.detail_html} /></div>}
        {item.check_html && <div class="pf-muted pf-row"><b>{say("to_check")}</b><Html html={item.check_html} /></div>}
        <Alert text={error} />
      </div>
      <div class="pf-row">
        <Citations ids={item.evidence_ids} />
        {isOld && <span class="pf-muted">{say("from_question", { turn: item.turn })}</span>}
        {item.by_person && <span class="pf-tag">{say("by_person")}</span>}
        {item.status && <span class={`pf-tag pf-is-${item.status}`}>{say(item.status)}</span>}
        {brief && <button class="pf-quiet" onClick={() => act("brief", { brief })}>{say("run_brief")}</button>}
        {canEdit && item.status === "open" && (
          <button class="pf-quiet" onClick={() => act("edit_item", { id, fields: { status: "resolved" } })}>{say("resolve")}</button>
        )}
        {canEdit && <button class="pf-quiet" data-focus onClick={() => setEditing(true)}>{say("edit")}</button>}
        {id && item.by_person && <button class="pf-quiet" onClick={() => act("remove_item", { id })}>{say("remove")}</button>}
      </div>
    </li>
  );
}
