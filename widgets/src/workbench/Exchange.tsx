import { useSay } from "../labels";
import { Html } from "./Html";
import type { Clarification, Consultation, Turn } from "./types";

function Question({ question, reason, options }: Clarification) {
  const say = useSay();
  return (
    <div class="pf-clarification">
      <p class="pf-heading">{question}</p>
      <p class="pf-muted">{reason}</p>
      <ol>
        {options.map((option) => (
          <li>{option}</li>
        ))}
      </ol>
      <p class="pf-muted">{say("how_to_reply")}</p>
    </div>
  );
}

function Progress({ overview: { pending }, draft }: Consultation) {
  const say = useSay();
  const activity = pending.length ? say("looking_up", { titles: pending.join("; ") }) : say("thinking");
  return (
    <>
      {draft && (
        <div class="pf-draft">
          <Html html={draft} />
        </div>
      )}
      <p class="pf-muted" role="status">
        {draft ? say("draft") : activity}
      </p>
    </>
  );
}

export function Exchange({ turn, consultation }: { turn: Turn; consultation: Consultation }) {
  const say = useSay();
  const checked = say(turn.figures.total ? "figures_checked" : "nothing_checked", turn.figures);
  return (
    <article>
      <p class="pf-question">{turn.question}</p>
      {consultation.answers
        .filter((answer) => answer.turn === turn.number)
        .map(({ id, question, text }) => (
          <p class="pf-muted">
            {question} {say("you_said")} [{id}]: <b>{text}</b>
          </p>
        ))}
      {turn.status === "running" && <Progress {...consultation} />}
      {turn.html && (
        <div class="pf-answer">
          <Html html={turn.html} />
        </div>
      )}
      {turn.notices.map((notice) => (
        <p class="pf-notice">{notice}</p>
      ))}
      {turn.status === "needs_input" && turn.clarification && <Question {...turn.clarification} />}
      <p class="pf-muted">
        {turn.status === "answered" && checked} {turn.usage.calls > 0 && say("usage", turn.usage)}
      </p>
    </article>
  );
}
