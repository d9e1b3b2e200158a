import type { AnyModel } from "@anywidget/types";
import { render } from "preact";
import { useRef, useState } from "preact/hooks";
import common from "../common.css";
import { type Language, sayIn } from "../labels";
import { Board } from "./Board";
import { Composer } from "./Composer";
import { useAction, useGreeting, useKernelGone, useSay, ViewContext } from "./connection";
import { type Consultation, useConsultation } from "./consultation";
import { EvidenceList, EvidencePanel, type Place } from "./EvidencePanel";
import { Exchange } from "./Exchange";
import { ExportForm } from "./ExportForm";
import { focusHome, ignoreSecondClick, useKeptFocus } from "./keyboard";
import { type Choice, useLanguageChoice } from "./language";
import { Alert, Fold, OutdatedTag } from "./pieces";
import { ProgramsEditor } from "./ProgramsEditor";
import { RecordEditor } from "./RecordEditor";
import type { Turn } from "./shapes";
import own from "./workbench.css";

export const styles = common + own;

function languageOf({ turns, overview }: Consultation): Language {
  return turns.at(-1)?.language ?? (document.documentElement.lang.startsWith("zh") ? "zh" : overview.language);
}

/** The cited rows that are open. They appear under the answer or the board, wherever the citation was. */
function useCitation() {
  const [place, setPlace] = useState<Place | null>(null);
  const opener = useRef<{ element: HTMLElement; isBelow: boolean } | null>(null);
  function follow(event: Event): void {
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
  return { follow, panel: place && <EvidencePanel place={place} open={open} />, isBelow: opener.current?.isBelow };
}

function Turns({ turns, consultation }: { turns: Turn[]; consultation: Consultation }) {
  return (
    <>
      {turns.map((turn) => (
        <details key={turn.turn} class="pf-turn" open={turn === turns.at(-1)}>
          <summary>{turn.question} {turn.is_outdated && <OutdatedTag />}</summary>
          <Exchange turn={turn} consultation={consultation} />
        </details>
      ))}
    </>
  );
}

function NextStudent() {
  const say = useSay();
  const { act, error } = useAction();
  return (
    <>
      <button class="pf-quiet" title={say("next_student_hint")} onClick={() => act("next_student", {})}>{say("next_student")}</button>
      <Alert text={error} />
    </>
  );
}

/** The one record that answers use. Only its size is here until it is opened. */
function MyCourses({ overview, evidence, latest }: Consultation) {
  const say = useSay();
  const count = evidence.find((each) => each.id === overview.record)?.rows;
  return (
    <Fold name="record" summary={count ? say("my_courses_count", { count }) : say("my_courses_none")}>
      <ProgramsEditor version={overview.programs} />
      <RecordEditor version={overview.record} hasAsked={latest !== undefined} />
    </Fold>
  );
}

function Workbench({ model, store }: { model: AnyModel; store: AnyModel }) {
  const consultation = useConsultation(model, store);
  const { overview, turns, setAside, items, evidence, latest, isCurrent } = consultation;
  const [choice, choose] = useLanguageChoice();
  const language = choice === "auto" ? languageOf(consultation) : choice;
  const say = sayIn(language);
  const noModel = useGreeting(model, language);
  const [isGone, onKernelGone] = useKernelGone(model);
  const [text, setText] = useState("");
  const citation = useCitation();
  const root = useRef<HTMLElement>(null);
  useKeptFocus(root);

  function onKeyDown(event: KeyboardEvent): void {
    if (event.key === "Enter" || event.key === " ") citation.follow(event);
    const isTyping = (event.target as HTMLElement).matches("input, textarea, select");
    if (event.key === "/" && !isTyping && focusHome(root.current)) event.preventDefault();
  }
  function fillDraft(draft: string): void {
    setText(draft);
    focusHome(root.current);
  }
  const takesInput = isCurrent && !isGone && latest?.status !== "needs_input";
  const listed = evidence.filter((each) => !(isCurrent && each.is_former));
  const gone = <Alert text={isGone ? say(model.get("_panel") ? "kernel_gone_dock" : "kernel_gone") : ""} />;
  return (
    <ViewContext.Provider value={{ model, language, evidence, onKernelGone }}>
      <section
        class="pf-widget pf-workbench pf-stack"
        ref={root}
        tabIndex={-1}
        lang={language}
        aria-label={`${say("workbench")} ${overview.name}`}
        data-focus-scope
        onClickCapture={ignoreSecondClick}
        onClick={citation.follow}
        onKeyDown={onKeyDown}
      >
        {isCurrent && latest && <button class="pf-skip" onClick={() => focusHome(root.current)}>{say("to_the_box")}</button>}
        <p class="pf-name pf-muted">{overview.name ? say("consultation", { name: overview.name }) : say("unnamed")}</p>
        {overview.demo && <p class="pf-notice pf-muted">{say("demo")}</p>}
        {setAside.length > 0 && (
          <Fold key={`before ${overview.former_turns}`} name="set-aside" summary={say("set_aside", { count: setAside.length })}>
            <Turns turns={setAside} consultation={consultation} />
          </Fold>
        )}
        <Turns turns={turns} consultation={consultation} />
        {!citation.isBelow && citation.panel}
        {gone}
        {takesInput && <Composer latest={latest} noModel={noModel} text={text} setText={setText} />}
        {isCurrent && <MyCourses key={overview.former_turns} {...consultation} />}
        {(takesInput || items.length > 0) && <Board {...consultation} fillDraft={takesInput ? fillDraft : undefined} />}
        <div class="pf-footer">
          {listed.length > 0 && <EvidenceList evidence={listed} />}
          {isCurrent && latest && <Fold name="export" summary={say("export")}><ExportForm key={latest.is_memo} latest={latest} hasMemo={consultation.turns.some((each) => each.is_memo)} /></Fold>}
          {isCurrent && (latest || overview.record || overview.programs) && <NextStudent />}
          <select class="pf-muted" aria-label={say("language")} value={choice} onChange={(event) => choose(event.currentTarget.value as Choice)}>
            <option value="auto">{say("automatic")}</option>
            <option value="en">English</option>
            <option value="zh">中文</option>
          </select>
        </div>
        {citation.isBelow && citation.panel}
      </section>
    </ViewContext.Provider>
  );
}

export async function mount(element: HTMLElement, model: AnyModel): Promise<() => void> {
  const store = await model.widget_manager.get_model(model.get("_store"));
  render(<Workbench model={model} store={store} />, element);
  return () => render(null, element);
}
