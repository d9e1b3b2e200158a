import { useContext, useEffect, useRef, useState } from "preact/hooks";
import { Conditions } from "./Conditions";
import { useAction, useSay, ViewContext } from "./connection";
import type { Consultation } from "./consultation";
import { focusHome } from "./keyboard";
import { Alert, Html, SendButton, TextBox } from "./pieces";
import { SheetBox } from "./SheetBox";
import type { Answer, Question, Reading, Removed, Sheet, Turn } from "./shapes";
import { Chart } from "./VisualBox";

const CHART_PLACE = "<figure></figure>";

function Clarification({ question, reason, options }: Question) {
  const say = useSay();
  const { model } = useContext(ViewContext);
  const { act, error } = useAction();
  const [text, setText] = useState("");
  const reply = () => act("reply", { text });
  return (
    <div class="pf-clarification pf-stack" role="group" aria-label={say("waiting")}>
      <div class="pf-asked" role="status">
        <p class="pf-heading">{question}</p>
        <p class="pf-muted">{reason}</p>
      </div>
      <div class="pf-row pf-options">
        {options.map((option) => <button onClick={() => act("reply", { text: option })}>{option}</button>)}
      </div>
      <div class="pf-composer">
        <TextBox label={say("own_words")} value={text} onInput={setText} onSend={reply} />
        <SendButton label={say("answer")} text={text} onSend={reply} />
        <button onClick={() => act("skip", {})}>{say("skip")}</button>
        {model.get("_holds_cell") && <button class="pf-quiet" onClick={() => act("stop", {})}>{say("later")}</button>}
      </div>
      <Alert text={error} />
    </div>
  );
}

function Given({ id, question, text }: Answer) {
  const say = useSay();
  const { act, error } = useAction();
  const [edited, setEdited] = useState<string | null>(null);
  const scope = useRef<HTMLDivElement>(null);
  const isEditing = edited !== null;
  useEffect(() => void (isEditing && focusHome(scope.current)), [isEditing]);
  async function save(): Promise<void> {
    if (isEditing && (await act("correct", { id, text: edited })) !== undefined) setEdited(null);
  }
  return (
    <div class="pf-muted" ref={scope} data-focus-scope>
      {question} {say("you_said")}: <b>{text}</b>{" "}
      {isEditing ? (
        <div class="pf-composer">
          <TextBox label={question} value={edited} onInput={setEdited} onSend={save} />
          <button onClick={save}>{say("save")}</button>
          <button onClick={() => setEdited(null)}>{say("cancel")}</button>
        </div>
      ) : (
        <button class="pf-quiet" data-focus onClick={() => setEdited(text)}>{say("correct")}</button>
      )}
      <Alert text={error} />
    </div>
  );
}

function HowItWasRead({ reading, canChange }: { reading: Reading; canChange: boolean }) {
  const say = useSay();
  const { act, error } = useAction();
  if (!canChange || reading.alternatives.length === 0) return <p class="pf-reading pf-muted">{reading.summary}</p>;
  return (
    <details class="pf-reading pf-muted">
      <summary>{reading.summary} <u>{say("instead")}</u></summary>
      <div class="pf-row">
        {reading.alternatives.map(({ label, brief }) => <button onClick={() => act("brief", { brief })}>{label}</button>)}
      </div>
      <Alert text={error} />
    </details>
  );
}

function Outdated({ turn, canAskAgain }: { turn: number; canAskAgain: boolean }) {
  const say = useSay();
  const { act, error } = useAction();
  return (
    <>
      <p class="pf-notice">
        {say("outdated")} {canAskAgain && <button onClick={() => act("ask_again", { turn, changes: {} })}>{say("ask_again")}</button>}
      </p>
      <Alert text={error} />
    </>
  );
}

function TakenOut({ removed }: { removed: Removed[] }) {
  const say = useSay();
  return (
    <details class="pf-taken-out pf-muted">
      <summary>{say("taken_out")}</summary>
      <ul>{removed.map(({ text, reason }) => <li><s>{text}</s> {reason}</li>)}</ul>
    </details>
  );
}

function Retry() {
  const say = useSay();
  const { act, error } = useAction();
  return (
    <div class="pf-row">
      <button onClick={() => act("retry", {})}>{say("retry")}</button>
      <Alert text={error} />
    </div>
  );
}

function Progress({ overview: { pending }, draft }: Consultation) {
  const say = useSay();
  const activity = pending.length ? say("looking_up", { titles: pending.join("; ") }) : say("thinking");
  return (
    <>
      {draft && <div class="pf-draft"><Html html={draft} /></div>}
      <p class="pf-muted" role="status">{draft ? say("draft") : activity}</p>
    </>
  );
}

/** All that is small print, the answer's own and the page's, behind one control. */
function Notes({ turn, sheets }: { turn: Turn; sheets: Sheet[] }) {
  const say = useSay();
  const { figures, usage } = turn;
  const counts = (["ticked", "matched"] as const).filter((kind) => figures[kind] > 0).map((kind) => say(`figures_${kind}`, { count: figures[kind] }));
  const checked = counts.length > 0 || figures.failed > 0 ? [...counts, say("how_to_check")] : [say("no_figures")];
  const own = [turn.label, ...(turn.status === "answered" ? [...checked, say("opinions")] : []), usage.calls > 0 ? say("usage", { ...usage }) : ""];
  const lines = [...new Set(sheets.flatMap((sheet) => sheet.notes)), own.join(" ").trim()].filter(Boolean);
  if (!turn.notes_html && lines.length === 0) return null;
  return (
    <details class="pf-notes pf-muted">
      {turn.notes_title_html ? <summary dangerouslySetInnerHTML={{ __html: turn.notes_title_html }} /> : <summary>{say("notes")}</summary>}
      {turn.notes_html && <Html html={turn.notes_html} />}
      {lines.map((line) => <p>{line}</p>)}
    </details>
  );
}

/** The dock is one long column, so it moves to a new answer, or to a question and its reply box. */
function useSightInDock(turn: Turn, isLatest: boolean) {
  const exchange = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const dock = exchange.current?.closest(".jupyterlab-sidecar");
    if (!dock || !isLatest) return;
    function show(): void {
      exchange.current?.closest(".pf-turn")?.scrollIntoView({ block: "nearest" });
      const asked = exchange.current?.querySelector(".pf-clarification");
      (asked ?? exchange.current?.previousElementSibling)?.scrollIntoView({ block: "nearest" });
    }
    if (dock.clientHeight > 0) return show();
    const opening = new ResizeObserver(() => void (dock.clientHeight > 0 && (opening.disconnect(), show())));
    opening.observe(dock);
    return () => opening.disconnect();
  }, [turn.status, turn.clarification?.question]);
  return exchange;
}

export function Exchange({ turn, consultation }: { turn: Turn; consultation: Consultation }) {
  const say = useSay();
  const { overview, answers, evidence, latest } = consultation;
  const isLatest = turn === latest;
  const exchange = useSightInDock(turn, isLatest);
  const sheets = consultation.sheets.filter((sheet) => sheet.turn === turn.turn);
  const canAskAgain = turn.can_ask_again && turn.turn > overview.former_turns;
  const lostALookup = evidence.some((each) => each.turn === turn.turn && each.failed);
  const canRetry = turn.status === "failed" || turn.status === "cancelled" || (turn.status === "answered" && (lostALookup || !turn.html));
  return (
    <div class="pf-exchange pf-stack" ref={exchange}>
      {answers.filter((answer) => answer.turn === turn.turn).map((answer, at) => <Given key={at} {...answer} />)}
      {turn.skipped.map((question) => <p class="pf-muted">{question} {say("skipped")}</p>)}
      {turn.reading && <HowItWasRead reading={turn.reading} canChange={isLatest && turn.status !== "running"} />}
      {turn.controls.length > 0 && <Conditions turn={turn} canAskAgain={canAskAgain} />}
      {turn.status === "running" && <Progress {...consultation} />}
      {turn.is_outdated && <Outdated turn={turn.turn} canAskAgain={canAskAgain} />}
      {turn.html && (
        <div class={turn.usage.calls > 0 ? "pf-answer pf-by-model" : "pf-answer"}>
          {turn.html.split(CHART_PLACE).map((html, at) => (
            <>
              <Html html={html} />
              {turn.charts[at] && <Chart drawing={turn.charts[at]} bundle={turn.bundle} isOurs />}
            </>
          ))}
        </div>
      )}
      {turn.notices.map((notice) => <p class="pf-notice pf-remark">{notice}</p>)}
      {turn.removed.length > 0 && <TakenOut removed={turn.removed} />}
      {turn.figures.failed > 0 && <p class="pf-muted">{say("figures_failed", { count: turn.figures.failed })}</p>}
      {sheets.map(({ html }) => <SheetBox html={html} isOutdated={turn.is_outdated} />)}
      {turn.status === "needs_input" && turn.clarification && <Clarification {...turn.clarification} />}
      {isLatest && canRetry && <Retry />}
      {turn.status !== "running" && turn.status !== "needs_input" && <Notes turn={turn} sheets={sheets} />}
    </div>
  );
}
