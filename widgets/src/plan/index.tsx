import type { AnyModel } from "@anywidget/types";
import { render } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import common from "../common.css";
import { request, useChanges } from "../kernel";
import { type Ask, Chosen, Settings, type Words } from "./Controls";
import { Offers } from "./Offers";
import own from "./plan.css";
import type { Actions, Card, Offered, Save, View } from "./shapes";
import { Terms } from "./Terms";

export const styles = common + own;

function Html({ html, ...rest }: { html: string; role?: "status" }) {
  return <div class="pf-stack" {...rest} dangerouslySetInnerHTML={{ __html: html }} />;
}

/** A change may remove what had the focus. Returns the ref for the board's root. */
function useKeptFocus(view: View, hasLostItsCard: boolean) {
  const root = useRef<HTMLElement>(null);
  const focused = root.current?.querySelector(":focus");
  useLayoutEffect(() => {
    if (!focused || (focused.isConnected && focused.closest(".pf-plan-settings"))) return;
    const last = (selector: string) => [...(root.current?.querySelectorAll<HTMLElement>(selector) ?? [])].pop();
    const undo = hasLostItsCard ? last(".pf-plan-undo") : undefined;
    (undo ?? last('[data-card][tabindex="0"]') ?? last("input"))?.focus();
  }, [view]);
  return root;
}

const MS_TO_REWRITE = 2000;

/** A page that was reloaded no longer knows which output is the static form, so that goes stale. */
function useIsNotebookBehind(model: AnyModel): boolean {
  const [isBehind, setBehind] = useState(false);
  const [twin, rewrites] = [model.get("_twin"), model.get("_rewrites")];
  useEffect(() => {
    const check = () => setBehind(!!document.querySelector(`.${twin}`) && !document.querySelector(`.${twin}.pf-rewrite-${rewrites}`));
    const timer = setTimeout(check, MS_TO_REWRITE);
    return () => clearTimeout(timer);
  }, [twin, rewrites]);
  return isBehind;
}

function PlanBoard({ model }: { model: AnyModel }) {
  useChanges(model);
  const view: View = model.get("_view");
  const words: Words = model.get("_words");
  const [picked, setPicked] = useState<Card>();
  const [isBusy, setBusy] = useState(false);
  const [error, setError] = useState("");
  const cards = view.cards.flat();
  // A course stays chosen when a change moves it. An open elective belongs to one plan only.
  const same = cards.filter((card) => (card.course ? card.course === picked?.course : card === picked));
  const chosen = same.find((card) => card.name === picked?.name) ?? same[0];
  const root = useKeptFocus(view, !!picked && !chosen);
  const isNotebookBehind = useIsNotebookBehind(model);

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

  const ask: Ask = (kind, value) => send({ action: "change", kind, value });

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
    <section ref={root} class="pf-widget pf-plan" lang={view.language} aria-label={words.plan} aria-busy={isBusy}>
      <Html html={view.head_html} role="status" />
      <Settings {...shared} send={send} save={save} />
      <div role="status" class="pf-plan-notices pf-stack">
        {view.notice && <div class="pf-notice">{view.notice}</div>}
        {isNotebookBehind && <div class="pf-notice">{words.not_in_notebook}</div>}
      </div>
      {error && <div class="pf-notice" role="alert">{error}</div>}
      <div class="pf-stack">
        <Terms view={view} chosen={chosen} choose={setPicked} ask={ask}>
          {chosen && (
            <Chosen key={chosen.name + chosen.term} {...shared} card={chosen}>
              <Offers card={chosen} words={words} ask={ask} load={() => request<Offered[]>(model, { action: "offers", card: chosen.name })} />
            </Chosen>
          )}
        </Terms>
      </div>
      {cards.length > 0 && <p class="pf-muted">{isBusy ? words.working : words.hint}</p>}
      <Html html={view.foot_html} />
    </section>
  );
}

export async function mount(element: HTMLElement, model: AnyModel): Promise<() => void> {
  render(<PlanBoard model={model} />, element);
  return () => render(null, element);
}
