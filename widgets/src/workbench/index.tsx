import type { AnyModel } from "@anywidget/types";
import { render } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import common from "../common.css";
import { request } from "../kernel";
import { sayIn } from "../labels";
import { Board } from "./Board";
import { Composer } from "./Composer";
import { type Store, useConsultation, ViewContext } from "./connection";
import { EvidenceList, EvidencePanel, type Place } from "./EvidencePanel";
import { Exchange } from "./Exchange";
import { type Choice, useLanguageChoice } from "./language";
import own from "./workbench.css";

export const styles = common + own;

function Workbench({ model, store }: { model: AnyModel; store: Store }) {
  const consultation = useConsultation(model, store);
  const { overview, turns, items, evidence, latest, isCurrent } = consultation;
  const [choice, choose] = useLanguageChoice();
  const automatic = turns.at(-1)?.language ?? (document.documentElement.lang.startsWith("zh") ? "zh" : overview.language);
  const language = choice === "auto" ? automatic : choice;
  const say = sayIn(language);
  const [text, setText] = useState("");
  const box = useRef<HTMLTextAreaElement>(null);
  const [place, setPlace] = useState<Place | null>(null);
  const opener = useRef<{ element: HTMLElement; isBelow: boolean } | null>(null);
  // This tells a waiting cell that someone can answer it.
  useEffect(() => void request(model, { action: "offer" }).catch(() => {}), [model]);

  function openCitation(event: Event): void {
    const element = (event.target as HTMLElement).closest<HTMLElement>("[data-cite]");
    const [id, row] = element?.dataset.cite?.split(".") ?? [];
    if (!element || !id) return;
    event.preventDefault();
    if (!element.closest(".pf-evidence")) opener.current = { element, isBelow: !element.closest(".pf-exchange") };
    setPlace({ id, column: element.dataset.column, row: row ? Number(row) : undefined });
  }
  function open(next: Place | null): void {
    setPlace(next);
    if (!next) opener.current?.element.focus();
  }
  function fillDraft(draft: string): void {
    setText(draft);
    box.current?.focus();
  }
  const panel = place && <EvidencePanel place={place} open={open} />;
  const takesInput = isCurrent && latest?.status !== "needs_input";
  return (
    <ViewContext.Provider value={{ model, language }}>
      <section
        class="pf-widget pf-workbench pf-stack"
        lang={language}
        aria-label={say("workbench")}
        onClick={openCitation}
        onKeyDown={(event) => (event.key === "Enter" || event.key === " ") && openCitation(event)}
      >
        {overview.demo && <p class="pf-notice pf-muted">{say("demo")}</p>}
        {turns.map((turn) => (
          <details key={turn.turn} class="pf-turn" open={turn === turns.at(-1)}>
            <summary>{turn.question}</summary>
            <Exchange turn={turn} consultation={consultation} />
          </details>
        ))}
        {!opener.current?.isBelow && panel}
        {takesInput && <Composer running={latest?.status === "running"} isEmpty={!latest} text={text} box={box} setText={setText} />}
        {(takesInput || items.length > 0) && <Board {...consultation} fillDraft={takesInput ? fillDraft : undefined} />}
        <div class="pf-footer">
          {evidence.length > 0 ? <EvidenceList evidence={evidence} /> : <span />}
          <select class="pf-muted" aria-label={say("language")} value={choice} onChange={(event) => choose(event.currentTarget.value as Choice)}>
            <option value="auto">{say("automatic")}</option>
            <option value="en">English</option>
            <option value="zh">中文</option>
          </select>
        </div>
        {opener.current?.isBelow && panel}
      </section>
    </ViewContext.Provider>
  );
}

export async function mount(element: HTMLElement, model: AnyModel): Promise<() => void> {
  const store = (await model.widget_manager.get_model(model.get("_store"))) as Store;
  render(<Workbench model={model} store={store} />, element);
  return () => render(null, element);
}
