import { useContext, useEffect, useRef, useState } from "preact/hooks";
import { useAction, useSay, ViewContext } from "./connection";
import { Alert, Citations } from "./pieces";
import type { Evidence, EvidencePage } from "./types";

export interface Place {
  id: string;
  row?: number;
  column?: string;
  start?: number;
}

function Rows({ page }: { page: EvidencePage }) {
  const say = useSay();
  const box = useRef<HTMLDivElement>(null);
  useEffect(() => box.current?.querySelector(".pf-cited")?.scrollIntoView({ block: "nearest", inline: "nearest" }), [page]);
  return (
    <div class="pf-scroll" tabIndex={0} ref={box}>
      <table>
        <thead>
          <tr>{[say("row"), ...page.columns].map((column) => <th>{column}</th>)}</tr>
        </thead>
        <tbody>
          {page.rows.map(({ number, cells }) => (
            <tr aria-current={number === page.cited_row}>
              <th>{number}</th>
              {cells.map((cell, at) => {
                const isCited = number === page.cited_row && page.columns[at] === page.cited_column;
                return <td class={`${cell.length > 40 ? "pf-long" : ""} ${isCited ? "pf-cited" : ""}`}>{cell}</td>;
              })}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

function Python({ code }: { code: string }) {
  const say = useSay();
  const [state, setState] = useState<"closed" | "shown" | "copied">("closed");
  function copy(): void {
    setState("shown"); // the clipboard is not there on plain HTTP
    navigator.clipboard?.writeText(code).then(() => setState("copied"), () => {});
  }
  return (
    <>
      <button onClick={copy}>{say(state === "copied" ? "copied" : "python")}</button>
      {state !== "closed" && <pre class="pf-python">{code}</pre>}
    </>
  );
}

/** Rows stay in the kernel until someone asks for them. */
export function EvidencePanel({ place, open }: { place: Place; open(place: Place | null): void }) {
  const say = useSay();
  const { language } = useContext(ViewContext);
  const { act, error } = useAction();
  const [page, setPage] = useState<EvidencePage | undefined>();
  const panel = useRef<HTMLElement>(null);
  useEffect(() => {
    let wanted = true;
    setPage(undefined);
    act<EvidencePage>("rows", { ...place, language }).then((found) => wanted && setPage(found));
    panel.current?.focus();
    return () => void (wanted = false);
  }, [place, language]);
  const turnTo = (start: number | null, label: string) =>
    start !== null && <button onClick={() => open({ ...place, start })}>{label}</button>;
  return (
    <section class="pf-evidence pf-stack" ref={panel} tabIndex={-1} aria-label={say("evidence")} onKeyDown={(event) => event.key === "Escape" && open(null)}>
      <div class="pf-row pf-spread">
        <span class="pf-heading">{place.id} · {page?.title ?? say("loading")}</span>
        <button onClick={() => open(null)}>{say("close")}</button>
      </div>
      <Alert text={error} />
      {page && (
        <>
          <p class="pf-muted">{page.source} <Citations ids={page.input ? [page.input] : []} /></p>
          {page.notes.map((note) => <p class="pf-notice">{note}</p>)}
          {page.rows.length > 0 && <Rows page={page} />}
          {page.links.map((url) => <a class="pf-muted" href={url} target="_blank" rel="noreferrer">{url}</a>)}
          <div class="pf-row">
            {turnTo(page.previous, say("earlier_rows"))}
            {turnTo(page.next, say("later_rows"))}
            <Python code={page.python} />
          </div>
        </>
      )}
    </section>
  );
}

export function EvidenceList({ evidence }: { evidence: Evidence[] }) {
  const say = useSay();
  return (
    <details class="pf-evidence-list">
      <summary class="pf-muted">{say("evidence")} ({evidence.length})</summary>
      <ul>
        {evidence.map(({ id, title, rows, date, days, failed }) => (
          <li>
            <button class="pf-cite" data-cite={id} disabled={failed}>{id}</button> {title}{" "}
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
