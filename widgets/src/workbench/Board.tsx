import { useSay } from "../labels";
import { Html } from "./Html";
import { type Consultation, type Item, SECTIONS } from "./types";

function Entry({ item, turn }: { item: Item; turn: number }) {
  const say = useSay();
  return (
    <li>
      <Html html={item.html} />
      {item.detail_html && (
        <div class="pf-detail">
          <Html html={item.detail_html} />
        </div>
      )}
      {item.check_html && (
        <div class="pf-detail">
          <b>{say("to_check")}</b>
          <Html html={item.check_html} />
        </div>
      )}
      <div class="pf-tags">
        {item.status && <span class={`pf-tag pf-is-${item.status}`}>{say(item.status)}</span>}
        {item.turn !== turn && <span class="pf-muted">{say("from_question", { turn: item.turn })}</span>}
        {item.evidence_ids.map((id) => (
          <button class="pf-cite" data-cite={id}>
            {id}
          </button>
        ))}
      </div>
    </li>
  );
}

export function Board({ overview, items, turns }: Consultation) {
  const say = useSay();
  return (
    <div class="pf-board">
      {SECTIONS.map((name) => {
        const own = items.filter((item) => item.section === name);
        return (
          <section data-section={name}>
            <div class="pf-heading">{say(name)}</div>
            {overview.stale.includes(name) && <p class="pf-notice">{say("stale")}</p>}
            {own.length === 0 && <p class="pf-muted">{say(`${name}_empty`)}</p>}
            <ul>
              {own.map((item) => (
                <Entry item={item} turn={turns.length} />
              ))}
            </ul>
          </section>
        );
      })}
    </div>
  );
}
