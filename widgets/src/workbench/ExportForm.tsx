import { useContext, useEffect, useId, useState } from "preact/hooks";
import { useAction, useSay, ViewContext } from "./connection";
import { Alert } from "./pieces";
import type { LeftOut, SaveReport, Turn } from "./shapes";

const AUDIENCES: SaveReport["audience"][] = ["memo", "student", "public"];

interface TurnProps {
  leftOut: LeftOut;
  isPutBack: boolean;
  toggle(): void;
}

function TurnLeftOut({ leftOut: { turn, omissions, can_put_back }, isPutBack, toggle }: TurnProps) {
  const say = useSay();
  return (
    <div>
      {can_put_back && (
        <label>
          <input type="checkbox" checked={isPutBack} onChange={toggle} /> {say("put_back", { turn })}
        </label>
      )}
      <ul class="pf-muted">
        {omissions.map(({ what, why, text }) => <li><b>{what}</b> {text && `“${text}”`} {why}</li>)}
      </ul>
    </div>
  );
}

export function ExportForm({ latest, hasMemo }: { latest: Turn; hasMemo: boolean }) {
  const say = useSay();
  const { language, evidence } = useContext(ViewContext);
  const { act, error } = useAction();
  const group = useId();
  const [audience, setAudience] = useState<SaveReport["audience"]>(latest.is_memo ? "memo" : "public");
  const [leftOut, setLeftOut] = useState<LeftOut[] | null>(null);
  const [putBack, setPutBack] = useState<number[]>([]);
  const [path, setPath] = useState(latest.is_memo ? "memo.html" : "report.html");
  const [outcome, setOutcome] = useState("");
  useEffect(() => {
    act("preview_report", { audience, put_back: putBack }).then((found) => found && setLeftOut(found));
  }, [audience, putBack, language, latest.turn, latest.status, evidence.length]);

  async function save(event: Event): Promise<void> {
    event.preventDefault();
    setOutcome("");
    setOutcome((await act("save_report", { audience, path, put_back: putBack })) ?? "");
  }
  function choose(next: SaveReport["audience"]): void {
    setAudience(next);
    setPutBack([]);
    setLeftOut(null);
    setPath(path.replace(/^(report|memo)\./, next === "memo" ? "memo." : "report."));
  }
  const toggle = (turn: number) => setPutBack(putBack.includes(turn) ? putBack.filter((each) => each !== turn) : [...putBack, turn]);
  return (
    <form class="pf-stack" onSubmit={save}>
      <fieldset aria-label={say("audience")}>
        {AUDIENCES.filter((each) => hasMemo || each !== "memo").map((each) => (
          <label>
            <input type="radio" name={group} checked={each === audience} onChange={() => choose(each)} /> {say(`audience_${each}`)}
          </label>
        ))}
      </fieldset>
      {audience !== "memo" && leftOut?.length === 0 && <p class="pf-heading">{say("nothing_left_out")}</p>}
      {leftOut && leftOut.length > 0 && (
        // It starts closed where it quotes an earlier student, as the present one may be looking.
        <details open={!evidence.some((each) => each.is_former)}>
          <summary class="pf-heading">{say("will_be_left_out")}</summary>
          <div class="pf-scroll" tabIndex={0}>
            {leftOut.map((each) => <TurnLeftOut key={each.turn} leftOut={each} isPutBack={putBack.includes(each.turn)} toggle={() => toggle(each.turn)} />)}
          </div>
        </details>
      )}
      <div class="pf-row">
        <label class="pf-muted">
          {say("file_name")} <input required value={path} onInput={(event) => setPath(event.currentTarget.value)} />
        </label>
        <button type="submit">{say("write_report")}</button>
      </div>
      <Alert text={error} />
      <p role="status">{outcome}</p>
    </form>
  );
}
