import type { AnyModel } from "@anywidget/types";
import { useEffect, useRef } from "preact/hooks";
import { type PageRequest, useEvidencePage } from "./connection";
import type { EvidencePage } from "./types";

interface Props {
  model: AnyModel;
  request: PageRequest;
  open(request: PageRequest | null): void;
}

function Rows({ page }: { page: EvidencePage }) {
  return (
    <div class="pf-scroll" tabIndex={0}>
      <table>
        <thead>
          <tr>
            <th>row</th>
            {page.columns.map((column) => (
              <th>{column}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {page.rows.map(({ number, cells }) => (
            <tr aria-current={number === page.cited_row}>
              <th>{number}</th>
              {cells.map((cell) => (
                <td class={cell.length > 40 ? "pf-long" : ""}>{cell}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

export function EvidencePanel({ model, request, open }: Props) {
  const page = useEvidencePage(model, request);
  const panel = useRef<HTMLElement>(null);
  useEffect(() => panel.current?.scrollIntoView({ block: "nearest" }), [page]);
  const turnTo = (start: number | null, label: string) =>
    start !== null && <button onClick={() => open({ ...request, start })}>{label}</button>;
  return (
    <section class="pf-evidence" ref={panel}>
      <div class="pf-bar">
        <span class="pf-heading">
          {request.id} · {page?.title ?? "Waiting for the kernel…"}
        </span>
        <button onClick={() => open(null)}>Close</button>
      </div>
      {page && (
        <>
          <p class="pf-muted">{page.source}</p>
          {page.notes.map((note) => (
            <p class="pf-notice">{note}</p>
          ))}
          {page.rows.length > 0 && <Rows page={page} />}
          <div class="pf-tags">
            {turnTo(page.previous, "Earlier rows")}
            {turnTo(page.next, "Later rows")}
            <code>{page.python}</code>
          </div>
          {page.urls.map((url) => (
            <p class="pf-muted">{url}</p>
          ))}
        </>
      )}
    </section>
  );
}
