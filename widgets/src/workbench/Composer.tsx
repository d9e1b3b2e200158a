import type { Ref } from "preact";
import { useContext, useEffect, useState } from "preact/hooks";
import { request } from "../kernel";
import { useAction, useSay, ViewContext } from "./connection";
import { Alert, TextBox } from "./pieces";
import type { Brief, Offer } from "./types";

interface Props {
  running: boolean;
  isEmpty: boolean;
  text: string;
  box: Ref<HTMLTextAreaElement>;
  setText(text: string): void;
}

const SET_A_MODEL = "%config Pathfinder.model = 'deepseek:deepseek-flash'\n%pathfinder key";

function NoModel({ offer, run }: { offer: Offer; run(brief: Brief): void }) {
  const say = useSay();
  return (
    <div class="pf-offer pf-stack">
      <div class="pf-row">
        <span class="pf-muted">{say(offer.lead)}</span>
        {offer.briefs.map(({ brief, about }) => (
          <button onClick={() => run(brief)}>{about}</button>
        ))}
      </div>
      <details>
        <summary class="pf-muted">{say("set_a_model")}</summary>
        {offer.public && <p class="pf-notice">{say("public_binder")}</p>}
        <p>{say("set_a_model_how")}</p>
        <pre>{SET_A_MODEL}</pre>
      </details>
    </div>
  );
}

export function Composer({ running, isEmpty, text, box, setText }: Props) {
  const { model, language } = useContext(ViewContext);
  const say = useSay();
  const { act, error, busy } = useAction();
  const [offer, setOffer] = useState<Offer | null>(null);
  useEffect(() => {
    if (isEmpty) request<Offer | null>(model, { action: "offer" }).then(setOffer, () => {});
  }, [model, isEmpty]);

  function settle(result: Offer | null | undefined): void {
    if (result === undefined) return;
    setOffer(result);
    if (result === null) setText("");
  }
  const send = () => !running && !busy && act<Offer | null>("ask", { text }).then(settle);
  return (
    <div class="pf-stack">
      <div class="pf-composer">
        <TextBox label={say("ask_here")} value={text} box={box} onInput={setText} onSend={send} />
        {running ? (
          <button onClick={() => act("stop")}>{say("stop")}</button>
        ) : (
          <button disabled={!text.trim()} onClick={send}>{say("send")}</button>
        )}
      </div>
      <Alert text={error} />
      {offer && !running && <NoModel offer={offer} run={(brief) => act("brief", { brief, language }).then(settle)} />}
    </div>
  );
}
