import { useContext, useState } from "preact/hooks";
import { useAction, useSay, ViewContext } from "./connection";
import { ItemForm } from "./ItemForm";
import { Alert, Citations, Html } from "./pieces";
import type { Item } from "./types";

interface Props {
  item: Item;
  isOld: boolean;
  /** Missing where the view has no input box. */
  fillDraft?: (text: string) => void;
}

export function Entry({ item, isOld, fillDraft }: Props) {
  const say = useSay();
  const { language } = useContext(ViewContext);
  const { act, error } = useAction();
  const [editing, setEditing] = useState(false);
  const { id, section, brief } = item;
  if (editing) return <li><ItemForm section={section} item={item} close={() => setEditing(false)} /></li>;
  const resolve = () => act("save_item", { section, id, fields: { status: "resolved" } });
  return (
    <li class="pf-entry">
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
        {brief && <button class="pf-quiet" onClick={() => act("brief", { brief, language })}>{say("run_brief")}</button>}
        {item.status === "open" && <button class="pf-quiet" onClick={resolve}>{say("resolve")}</button>}
        {id && !item.retired && <button class="pf-quiet" onClick={() => setEditing(true)}>{say("edit")}</button>}
      </div>
    </li>
  );
}
