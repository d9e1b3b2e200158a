import type { AnyModel } from "@anywidget/types";
import { render } from "preact";
import { useState } from "preact/hooks";
import { Board, Html } from "./Board";
import { type PageRequest, type Store, useConsultation } from "./connection";
import { EvidencePanel } from "./EvidencePanel";
import type { Evidence, Turn } from "./types";
import styles from "./workbench.css";

export { styles };

function Exchange({ turn, activity }: { turn: Turn; activity: string }) {
  return (
    <article>
      <p class="pf-question">{turn.question}</p>
      {turn.status === "running" ? (
        <p class="pf-muted" role="status">
          {activity}
        </p>
      ) : (
        <div class={turn.status === "answered" ? "pf-answer" : "pf-notice"}>
          <Html html={turn.html} />
        </div>
      )}
      {turn.caveat && <p class="pf-muted">{turn.caveat}</p>}
    </article>
  );
}

function EvidenceList({ evidence }: { evidence: Evidence[] }) {
  return (
    <details>
      <summary>Evidence ({evidence.length})</summary>
      <ul>
        {evidence.map(({ id, title, summary, failed }) => (
          <li>
            <button class="pf-cite" data-cite={id} disabled={failed}>
              {id}
            </button>{" "}
            {title} <span class="pf-muted">{summary}</span>
          </li>
        ))}
      </ul>
    </details>
  );
}

function Workbench({ model, store }: { model: AnyModel; store: Store }) {
  const { overview, turns, items, evidence } = useConsultation(store);
  const [request, setRequest] = useState<PageRequest | null>(null);
  const ownTurn: number | null = model.get("_turn");
  const board = <Board items={items} turn={turns.length} />;

  function openCitation(event: MouseEvent): void {
    const [id, row] = (event.target as HTMLElement).dataset.cite?.split(".") ?? [];
    if (id) setRequest({ id, row: row ? Number(row) : undefined });
  }

  return (
    <div class="pf-workbench" onClick={openCitation}>
      {overview.demo && <p class="pf-notice">Demo campus: every course and person is invented.</p>}
      {turns
        .filter((turn) => ownTurn === null || turn.number === ownTurn)
        .map((turn) => (
          <Exchange turn={turn} activity={overview.activity} />
        ))}
      {request && <EvidencePanel model={model} request={request} open={setRequest} />}
      {ownTurn !== null && ownTurn < turns.length ? (
        <details>
          <summary>The board, after later questions</summary>
          {board}
        </details>
      ) : (
        board
      )}
      {evidence.length > 0 && <EvidenceList evidence={evidence} />}
    </div>
  );
}

export async function mount(element: HTMLElement, model: AnyModel): Promise<() => void> {
  const store = (await model.widget_manager.get_model(model.get("_store"))) as Store;
  render(<Workbench model={model} store={store} />, element);
  return () => render(null, element);
}
