import type { Item, SectionName } from "./types";

const SECTIONS: Record<SectionName, { title: string; empty: string }> = {
  plan: { title: "Plan", empty: "Steps appear when research starts." },
  conclusions: { title: "Conclusions", empty: "None recorded." },
  follow_ups: { title: "You might ask next", empty: "No suggestions." },
  doubts: { title: "Doubts", empty: "None recorded, which does not prove the answer right." },
};

export function Html({ html }: { html: string }) {
  return <div class="pf-text" dangerouslySetInnerHTML={{ __html: html }} />;
}

function Entry({ item, turn }: { item: Item; turn: number }) {
  return (
    <li>
      <Html html={item.html} />
      {item.details.map((detail) => (
        <div class="pf-detail">
          {detail.label && <b>{detail.label}</b>}
          <Html html={detail.html} />
        </div>
      ))}
      <div class="pf-tags">
        {item.label && <span class={`pf-tag pf-${item.status}`}>{item.label}</span>}
        {item.turn !== turn && <span class="pf-muted">from question {item.turn}</span>}
        {item.evidence_ids.map((id) => (
          <button class="pf-cite" data-cite={id}>
            {id}
          </button>
        ))}
      </div>
    </li>
  );
}

export function Board({ items, turn }: { items: Item[]; turn: number }) {
  return (
    <div class="pf-board">
      {Object.entries(SECTIONS).map(([name, { title, empty }]) => {
        const own = items.filter((item) => item.section === name);
        return (
          <section data-section={name}>
            <div class="pf-heading">{title}</div>
            {own.length === 0 && <p class="pf-muted">{empty}</p>}
            <ul>
              {own.map((item) => (
                <Entry item={item} turn={turn} />
              ))}
            </ul>
          </section>
        );
      })}
    </div>
  );
}
