import { useId, useRef, useState } from "preact/hooks";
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

function PlanProgress({ steps }: { steps: Item[] }) {
  const say = useSay();
  const done = steps.filter((step) => step.status === "completed").length;
  const isBegun = done > 0 || steps.some((step) => step.status === "in_progress");
  const text = say("progress", { done, total: steps.length });
  return !isBegun ? null : (
    <div class="pf-row pf-muted">
      <progress max={steps.length} value={done} aria-label={text} /> {text}
    </div>
  );
}

function Section({ name, overview, items, visuals, turns, outdated, latest, isCurrent, fillDraft }: Props & { name: SectionName }) {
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
        <Entry
          key={item.place}
          item={item}
          isOld={0 < item.turn && item.turn < shownTurn}
          isOutdated={!item.by_person && name !== "follow_ups" && outdated.includes(item.turn)}
          fillDraft={fillDraft}
        />
      ))}
    </ul>
  );
  const isStale = overview.stale.includes(name);
  return (
    <>
      {isStale && <p class="pf-notice">{say(latest?.status === "running" ? "syncing" : "stale")}</p>}
      {own.length === earlier.length && <p class="pf-muted">{say(`${name}_empty`)}</p>}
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
          {name === "plan" && <PlanProgress steps={own} />}
          {name === "follow_ups" && own.length > 0 && fillDraft && <span>{say("follow_ups_hint")}</span>}
        </div>
      )}
      {visual && <VisualBox visual={visual} />}
    </>
  );
}

export function Board(props: Props) {
  const say = useSay();
  const id = useId();
  const [shown, choose] = useState<SectionName>("plan");
  const board = useRef<HTMLDivElement>(null);
  const { items, overview } = props;
  const newest = newestTurn(items);
  const count = (name: SectionName) =>
    items.filter((item) => item.section === name && item.status !== "resolved" && (item.turn === newest || item.by_person)).length;

  /** In the dock the tabs stay in sight at the bottom, where the section itself may not be. */
  function open(name: SectionName): void {
    choose(name);
    const panel = board.current?.querySelector(`.jupyterlab-sidecar [data-section=${name}]`);
    requestAnimationFrame(() => panel?.firstElementChild?.scrollIntoView({ block: "nearest" }));
  }
  function onKeyDown(event: KeyboardEvent): void {
    const at = SECTIONS.indexOf(shown);
    const to = { ArrowRight: at + 1, ArrowLeft: at + 3, Home: 0, End: 3 }[event.key];
    if (to === undefined) return;
    event.preventDefault();
    open(SECTIONS[to % 4] ?? "plan");
    ((event.currentTarget as HTMLElement).children[to % 4] as HTMLElement).focus();
  }
  return (
    <div class="pf-board" ref={board}>
      <div role="tablist" onKeyDown={onKeyDown}>
        {SECTIONS.map((name) => (
          <button role="tab" data-repeats id={`${id}-${name}`} aria-selected={name === shown} tabIndex={name === shown ? 0 : -1} onClick={() => open(name)}>
            {say(name)} {count(name) > 0 && <span class="pf-count">{count(name)}</span>}
            {overview.stale.includes(name) && <span role="img" aria-label={say("stale")}> ⚠</span>}
          </button>
        ))}
      </div>
      {SECTIONS.map((name) => (
        <div role="tabpanel" class="pf-stack" onFocusIn={() => choose(name)} aria-labelledby={`${id}-${name}`} data-section={name} data-focus-scope hidden={name !== shown}>
          <Section name={name} {...props} />
        </div>
      ))}
    </div>
  );
}
