import { useId, useState } from "preact/hooks";
import { useSay } from "./connection";
import { type Consultation, type Placed, SECTIONS, type SectionName } from "./consultation";
import { Entry } from "./Entry";
import { ItemForm } from "./ItemForm";
import type { Item } from "./shapes";
import { VisualBox } from "./VisualBox";

type Props = Consultation & { fillDraft?: (text: string) => void };

function newestTurn(items: Item[]): number {
  return Math.max(0, ...items.filter((item) => !item.by_person).map((item) => item.turn));
}

function PlanProgress({ items }: Consultation) {
  const say = useSay();
  const steps = items.filter((item) => item.section === "plan");
  const done = steps.filter((step) => step.status === "completed").length;
  const current = steps.find((step) => step.status === "in_progress");
  const text = say("progress", { done, total: steps.length });
  return steps.length === 0 ? null : (
    <div class="pf-row pf-muted">
      <progress max={steps.length} value={done} aria-label={text} /> {text} {current && `· ${current.text}`}
    </div>
  );
}

function Section({ name, overview, items, visuals, turns, latest, isCurrent, fillDraft }: Props & { name: SectionName }) {
  const say = useSay();
  const [adding, setAdding] = useState(false);
  const own = items.filter((item) => item.section === name);
  const newest = newestTurn(items);
  const isEarlier = (item: Item) => item.turn < newest && !item.by_person && ["conclusions", "doubts"].includes(name);
  const earlier = own.filter(isEarlier);
  const visual = visuals.filter((each) => each.section === name && each.turn >= newest).at(-1);
  const shownTurn = turns.at(-1)?.turn ?? 0;
  const list = (shown: Placed<Item>[]) => (
    <ul>
      {shown.map((item) => (
        <Entry key={item.place} item={item} isOld={0 < item.turn && item.turn < shownTurn} fillDraft={fillDraft} />
      ))}
    </ul>
  );
  const isStale = overview.stale.includes(name);
  return (
    <>
      {isStale && <p class="pf-notice">{say(latest?.status === "running" ? "syncing" : "stale")}</p>}
      {visual && <VisualBox visual={visual} />}
      {own.length === earlier.length && <p class="pf-muted">{say(`${name}_empty`)}</p>}
      {name === "follow_ups" && own.length > 0 && fillDraft && <p class="pf-muted">{say("follow_ups_hint")}</p>}
      {list(own.filter((item) => !isEarlier(item)))}
      {earlier.length > 0 && (
        <details>
          <summary class="pf-muted">{say("earlier", { count: earlier.length })}</summary>
          {list(earlier)}
        </details>
      )}
      {adding && <ItemForm section={name} close={() => setAdding(false)} />}
      {isCurrent && !adding && (
        <div class="pf-row pf-spread pf-muted">
          <button class="pf-quiet" data-focus onClick={() => setAdding(true)}>+ {say("add")}</button>
          {!isStale && own.length > 0 && <span>{say(latest?.status === "needs_input" ? "waiting" : "synced")}</span>}
        </div>
      )}
    </>
  );
}

export function Board(props: Props) {
  const say = useSay();
  const id = useId();
  const [chosen, choose] = useState<SectionName | null>(null);
  const { items, overview, turns } = props;
  const newest = newestTurn(items);
  const count = (name: SectionName) =>
    items.filter((item) => item.section === name && item.status !== "resolved" && (item.turn === newest || item.by_person)).length;
  const shown = chosen ?? (count("conclusions") && turns.at(-1)?.status !== "running" ? "conclusions" : "plan");

  function onKeyDown(event: KeyboardEvent): void {
    const at = SECTIONS.indexOf(shown);
    const to = { ArrowRight: at + 1, ArrowLeft: at + 3, Home: 0, End: 3 }[event.key];
    if (to === undefined) return;
    event.preventDefault();
    choose(SECTIONS[to % 4] ?? null);
    ((event.currentTarget as HTMLElement).children[to % 4] as HTMLElement).focus();
  }
  return (
    <div class="pf-board">
      <div class="pf-row pf-spread">
        <div role="tablist" onKeyDown={onKeyDown}>
          {SECTIONS.map((name) => (
            <button role="tab" data-repeats id={`${id}-${name}`} aria-selected={name === shown} tabIndex={name === shown ? 0 : -1} onClick={() => choose(name)}>
              {say(name)} {count(name) > 0 && <span class="pf-count">{count(name)}</span>}
              {overview.stale.includes(name) && <span role="img" aria-label={say("stale")}> ⚠</span>}
            </button>
          ))}
        </div>
        <PlanProgress {...props} />
      </div>
      {SECTIONS.map((name) => (
        <div role="tabpanel" class="pf-stack" onFocusIn={() => choose(name)} aria-labelledby={`${id}-${name}`} data-section={name} data-focus-scope hidden={name !== shown}>
          <Section name={name} {...props} />
        </div>
      ))}
    </div>
  );
}
