import { useAction, useSay } from "./connection";
import { Alert, SendButton, TextBox } from "./pieces";
import type { NoModel, Turn } from "./shapes";

interface Props {
  latest: Turn | undefined;
  noModel: NoModel | null;
  text: string;
  setText(text: string): void;
}

const SET_A_MODEL = "%config Pathfinder.model = 'deepseek:deepseek-flash'\n%pathfinder key";

function Starters({ noModel, ask }: { noModel: NoModel; ask(question: string): void }) {
  const say = useSay();
  return (
    <div class="pf-offer pf-stack">
      <p class="pf-muted">{say("no_model")}</p>
      <div class="pf-row">
        {noModel.starters.map((question) => <button onClick={() => ask(question)}>{question}</button>)}
      </div>
      <details>
        <summary class="pf-muted">{say("set_a_model")}</summary>
        {noModel.is_public && <p class="pf-notice">{say("public_binder")}</p>}
        <p>{say("set_a_model_how")}</p>
        <pre>{SET_A_MODEL}</pre>
      </details>
    </div>
  );
}

export function Composer({ latest, noModel, text, setText }: Props) {
  const say = useSay();
  const { act, error } = useAction();
  const isRunning = latest?.status === "running";
  async function send(): Promise<void> {
    if (!isRunning && (await act("ask", { text })) !== undefined) setText("");
  }
  return (
    <div class="pf-stack">
      <div class="pf-composer">
        <TextBox label={say("ask_here")} value={text} onInput={setText} onSend={send} />
        {isRunning ? <button onClick={() => act("stop", {})}>{say("stop")}</button> : <SendButton label={say("send")} text={text} onSend={send} />}
      </div>
      <Alert text={error} />
      {noModel && !latest && <Starters noModel={noModel} ask={(question) => act("ask", { text: question })} />}
    </div>
  );
}
