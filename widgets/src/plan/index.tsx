import type { AnyModel } from "@anywidget/types";
import { render } from "preact";
import { useState } from "preact/hooks";
import common from "../common.css";
import { request, useChanges } from "../kernel";
import { type Ask, Chosen, Settings, type Words } from "./Controls";
import own from "./plan.css";
import type { Actions, Card, Save, View } from "./shapes";
import { Terms } from "./Terms";

export const styles = common + own;

function Html({ html, ...rest }: { html: string; role?: "status" }) {
  return <div class="pf-stack" {...rest} dangerouslySetInnerHTML={{ __html: html }} />;
}

function PlanBoard({ model }: { model: AnyModel }) {
  useChanges(model);
  const view: View = model.get("_view");
  const words: Words = model.get("_words");
  const [picked, setPicked] = useState<Card>();
  const [isBusy, setBusy] = useState(false);
  const [error, setError] = useState("");
  const cards = view.cards.flat();
  // A course stays chosen when a change moves it.
  const chosen = cards.find((card) => card.name === picked?.name) ?? cards.find((card) => card.course === picked?.course);

  async function send<A extends keyof Actions>(message: Actions[A]["request"] & { action: A }) {
    setBusy(true);
    setError("");
    try {
      return await request<Actions[A]["reply"]>(model, message);
    } catch (failure) {
      setError((failure as Error).message);
    } finally {
      setBusy(false);
    }
  }

  const ask: Ask = (kind, value) => void send({ action: "change", kind, value });

  async function save(format: Save["format"]) {
    const data = await send({ action: "save", format });
    if (!data) return;
    const link = document.createElement("a");
    link.href = `data:application/octet-stream;base64,${data}`;
    link.download = `plan.${format}`;
    link.click();
  }

  const shared = { view, words, ask };
  return (
    <section class="pf-widget pf-plan" lang={view.language} aria-label={words.plan} aria-busy={isBusy}>
      <Html html={view.head_html} role="status" />
      <Settings {...shared} save={save} />
      {error && <p class="pf-notice" role="alert">{error}</p>}
      <Terms view={view} chosen={chosen} choose={setPicked} ask={ask} />
      {chosen && <Chosen key={chosen.name} {...shared} card={chosen} />}
      {cards.length > 0 && <p class="pf-muted">{isBusy ? words.working : words.hint}</p>}
      <Html html={view.foot_html} />
    </section>
  );
}

export async function mount(element: HTMLElement, model: AnyModel): Promise<() => void> {
  render(<PlanBoard model={model} />, element);
  return () => render(null, element);
}
