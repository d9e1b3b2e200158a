import { useContext, useState } from "preact/hooks";
import { useAction, useSay, ViewContext } from "./connection";
import { Alert, Html, TextBox } from "./pieces";
import type { Answer, Clarification, Consultation, Turn } from "./types";

function Question({ question, reason, options }: Clarification) {
  const say = useSay();
  const { model } = useContext(ViewContext);
  const { act, error, busy } = useAction();
  const [text, setText] = useState("");
  const reply = (text: string) => !busy && act("reply", { text });
  return (
    <div class="pf-clarification pf-stack" role="group" aria-label={say("waiting")}>
      <div role="status">
        <p class="pf-heading">{question}</p>
        <p class="pf-muted">{reason}</p>
      </div>
      <div class="pf-row">
        {options.map((option) => (
          <button onClick={() => reply(option)}>{option}</button>
        ))}
      </div>
      <div class="pf-composer">
        <TextBox label={say("own_words")} value={text} onInput={setText} onSend={() => reply(text)} />
        <button disabled={!text.trim()} onClick={() => reply(text)}>{say("answer")}</button>
        {model.get("_holds_cell") && <button class="pf-quiet" onClick={() => act("stop")}>{say("later")}</button>}
      </div>
      <Alert text={error} />
    </div>
  );
}

function Given({ id, question, text }: Answer) {
  const say = useSay();
  const { act, error } = useAction();
  const [edited, setEdited] = useState<string | null>(null);
  const save = () => act("correct", { id, text: edited }).then((done) => done === null && setEdited(null));
  return (
    <div class="pf-muted">
      {question} {say("you_said")}: <b>{text}</b>{" "}
      {edited === null ? (
        <button class="pf-quiet" onClick={() => setEdited(text)}>{say("correct")}</button>
      ) : (
        <div class="pf-composer">
          <TextBox label={question} value={edited} onInput={setEdited} onSend={save} />
          <button onClick={save}>{say("save")}</button>
          <button onClick={() => setEdited(null)}>{say("cancel")}</button>
        </div>
      )}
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

export function Exchange({ turn, consultation }: { turn: Turn; consultation: Consultation }) {
  const say = useSay();
  const checked = say(turn.figures.total ? "figures_checked" : "nothing_checked", turn.figures);
  return (
    <div class="pf-exchange pf-stack">
      {consultation.answers
        .filter((answer) => answer.turn === turn.turn)
        .map((answer) => <Given key={answer.id} {...answer} />)}
      {turn.status === "running" && <Progress {...consultation} />}
      {turn.html && <div class="pf-answer"><Html html={turn.html} /></div>}
      {turn.notices.map((notice) => <p class="pf-notice">{notice}</p>)}
      {turn.status === "needs_input" && turn.clarification && <Question {...turn.clarification} />}
      <p class="pf-muted">
        {turn.label} {turn.status === "answered" && checked} {turn.usage.calls > 0 && say("usage", turn.usage)}
      </p>
    </div>
  );
}
