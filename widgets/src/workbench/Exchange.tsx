import { useContext, useEffect, useRef, useState } from "preact/hooks";
import type { Say } from "../labels";
import { useAction, useSay, ViewContext } from "./connection";
import type { Consultation } from "./consultation";
import { focusHome } from "./keyboard";
import { Alert, Html, SendButton, TextBox } from "./pieces";
import type { Answer, Figures, Question, Reading, Turn } from "./shapes";

function Clarification({ question, reason, options }: Question) {
  const say = useSay();
  const { model } = useContext(ViewContext);
  const { act, error } = useAction();
  const [text, setText] = useState("");
  const reply = () => act("reply", { text });
  return (
    <div class="pf-clarification pf-stack" role="group" aria-label={say("waiting")}>
      <div role="status">
        <p class="pf-heading">{question}</p>
        <p class="pf-muted">{reason}</p>
      </div>
      <div class="pf-row">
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
  return (
    <div class="pf-reading pf-row pf-muted">
      <span>{reading.summary}</span>
      {canChange && reading.alternatives.length > 0 && <span>{say("instead")}</span>}
      {canChange && reading.alternatives.map(({ label, brief }) => <button onClick={() => act("brief", { brief })}>{label}</button>)}
      <Alert text={error} />
    </div>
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

function whatWasChecked(figures: Figures, say: Say): string {
  const kinds = (["ticked", "matched", "failed"] as const).filter((kind) => figures[kind] > 0);
  const counts = kinds.map((kind) => say(`figures_${kind}`, { count: figures[kind] }));
  return `${counts.join(" ") || say("no_figures")} ${say("opinions")}`;
}

export function Exchange({ turn, consultation }: { turn: Turn; consultation: Consultation }) {
  const say = useSay();
  const { answers, evidence, sheets, latest } = consultation;
  const isLatest = turn === latest;
  const lostALookup = evidence.some((each) => each.turn === turn.turn && each.failed);
  const canRetry = turn.status === "failed" || turn.status === "cancelled" || (turn.status === "answered" && lostALookup);
  return (
    <div class="pf-exchange pf-stack">
      {answers.filter((answer) => answer.turn === turn.turn).map((answer, at) => <Given key={at} {...answer} />)}
      {turn.reading && <HowItWasRead reading={turn.reading} canChange={isLatest && turn.status !== "running"} />}
      {turn.status === "running" && <Progress {...consultation} />}
      {turn.is_outdated && <p class="pf-notice">{say("outdated")}</p>}
      {turn.html && <div class="pf-answer"><Html html={turn.html} /></div>}
      {sheets.filter((sheet) => sheet.turn === turn.turn).map(({ html }) => <div class="pf-sheet" dangerouslySetInnerHTML={{ __html: html }} />)}
      {turn.notices.map((notice) => <p class="pf-notice">{notice}</p>)}
      {turn.status === "needs_input" && turn.clarification && <Clarification {...turn.clarification} />}
      {isLatest && canRetry && <Retry />}
      <p class="pf-muted">
        {turn.label} {turn.status === "answered" && whatWasChecked(turn.figures, say)} {turn.usage.calls > 0 && say("usage", { ...turn.usage })}
      </p>
    </div>
  );
}
