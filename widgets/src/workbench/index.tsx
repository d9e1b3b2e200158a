import type { AnyModel } from "@anywidget/types";
import { render } from "preact";
import { useState } from "preact/hooks";
import { LanguageContext, sayIn, useSay } from "../labels";
import { Board } from "./Board";
import { type PageRequest, type Store, useConsultation } from "./connection";
import { EvidencePanel } from "./EvidencePanel";
import { Exchange } from "./Exchange";
import type { Evidence } from "./types";
import styles from "./workbench.css";

export { styles };

function EvidenceList({ evidence }: { evidence: Evidence[] }) {
  const say = useSay();
  return (
    <details>
      <summary>
        {say("evidence")} ({evidence.length})
      </summary>
      <ul>
        {evidence.map(({ id, title, rows, date, days, failed }) => (
          <li>
            <button class="pf-cite" data-cite={id} disabled={failed}>
              {id}
            </button>{" "}
            {title}{" "}
            <span class="pf-muted">
              {failed ? say("failed") : say("rows", { rows })}, {date}
              {days > 1 && `, ${say("days_old", { days })}`}
            </span>
          </li>
        ))}
      </ul>
    </details>
  );
}

function Workbench({ model, store }: { model: AnyModel; store: Store }) {
  const consultation = useConsultation(store);
  const { overview, turns, evidence } = consultation;
  const say = sayIn(overview.language);
  const [request, setRequest] = useState<PageRequest | null>(null);
  const ownTurn: number | null = model.get("_turn");
  const board = <Board {...consultation} />;

  function openCitation(event: MouseEvent): void {
    const { cite, column } = (event.target as HTMLElement).dataset;
    const [id, row] = cite?.split(".") ?? [];
    if (id) setRequest({ id, column, row: row ? Number(row) : undefined });
  }

  return (
    <LanguageContext.Provider value={overview.language}>
      <div class="pf-workbench" onClick={openCitation}>
        {overview.demo && <p class="pf-notice">{say("demo")}</p>}
        {turns
          .filter((turn) => ownTurn === null || turn.number === ownTurn)
          .map((turn) => (
            <Exchange turn={turn} consultation={consultation} />
          ))}
        {request && <EvidencePanel model={model} request={request} open={setRequest} />}
        {ownTurn !== null && ownTurn < turns.length ? (
          <details>
            <summary>{say("later_board")}</summary>
            {board}
          </details>
        ) : (
          board
        )}
        {evidence.length > 0 && <EvidenceList evidence={evidence} />}
      </div>
    </LanguageContext.Provider>
  );
}

export async function mount(element: HTMLElement, model: AnyModel): Promise<() => void> {
  const store = (await model.widget_manager.get_model(model.get("_store"))) as Store;
  render(<Workbench model={model} store={store} />, element);
  return () => render(null, element);
}
