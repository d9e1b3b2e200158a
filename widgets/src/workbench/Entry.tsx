import { useState } from "preact/hooks";
import { useAction, useSay } from "./connection";
import { ItemForm } from "./ItemForm";
import { Alert, Citations, Html, OutdatedTag } from "./pieces";
import type { Item } from "./shapes";

interface Props {
  item: Item;
  isOld: boolean;
  isOutdated: boolean;
  /** Missing where the view has no input box. */
  fillDraft?: (text: string) => void;
}

/** These go without saying, or a step's box says them. */
const UNTAGGED: Item["status"][] = ["pending", "completed", "supported", "open"];

/** One line, and the rest on a click. A person's own starts whole, as they have just written it. */
function Conclusion({ item }: { item: Item }) {
  const say = useSay();
  const [isWhole, setWhole] = useState(item.by_person);
  return (
    <div class="pf-conclusion">
      <button class="pf-quiet" data-repeats aria-expanded={isWhole} aria-label={say(isWhole ? "show_less" : "show_all")} onClick={() => setWhole(!isWhole)} />
      <div class={isWhole ? "" : "pf-one-line"} onClick={() => setWhole(true)} onKeyDown={(event) => event.key !== "Tab" && setWhole(true)}>
        <Html html={item.html} />
      </div>
    </div>
  );
}

export function Entry({ item, isOld, isOutdated, fillDraft }: Props) {
  const say = useSay();
  const { act, error } = useAction();
  const [editing, setEditing] = useState(false);
  const { id, section, brief, status } = item;
  if (editing) return <li data-focus-scope><ItemForm section={section} item={item} close={() => setEditing(false)} /></li>;
  const canEdit = id !== null && !item.retired && section !== "follow_ups";
  const setStatus = (to: Item["status"]) => id && act("edit_item", { id, fields: { status: to } });
  const isDone = status === "completed";
  function tick(event: Event): void {
    event.preventDefault(); // the box shows what the kernel has taken
    void setStatus(isDone ? "pending" : "completed");
  }
  return (
    <li class={`pf-entry ${isOutdated ? "pf-outdated" : ""}`} data-focus-scope>
      {section === "plan" && <input type="checkbox" aria-label={item.text} checked={isDone} disabled={!canEdit} onClick={tick} />}
      <div class="pf-words">
        {section === "follow_ups" && fillDraft ? (
          <button class="pf-follow-up" onClick={() => fillDraft(item.text)}>{item.text}</button>
        ) : section === "conclusions" ? (
          <Conclusion item={item} />
        ) : (
          <Html html={item.html} />
        )}
        {item.detail_html && <div class="pf-muted"><Html html={item.detail_html} /></div>}
        {item.check_html && <div class="pf-muted pf-row"><span>{say("to_check")}</span><Html html={item.check_html} /></div>}
        <Alert text={error} />
      </div>
      <div class="pf-row">
        <Citations ids={item.evidence_ids} />
        {isOld && <span class="pf-muted">{say("from_question", { turn: item.turn })}</span>}
        {isOutdated && <OutdatedTag />}
        {item.by_person && <span class="pf-tag">{say("by_person")}</span>}
        {status && !UNTAGGED.includes(status) && <span class={`pf-tag pf-is-${status}`}>{say(status)}</span>}
        {brief && <button class="pf-quiet" onClick={() => act("brief", { brief })}>{say("run_brief")}</button>}
        {canEdit && status === "open" && <button class="pf-quiet pf-tool" onClick={() => setStatus("resolved")}>{say("resolve")}</button>}
        {canEdit && <button class="pf-quiet pf-tool" data-focus onClick={() => setEditing(true)}>{say("edit")}</button>}
        {id && item.by_person && <button class="pf-quiet pf-tool" onClick={() => act("remove_item", { id })}>{say("remove")}</button>}
      </div>
    </li>
  );
}
