import { useContext, useEffect, useRef, useState } from "preact/hooks";
import { useAction, useSay, ViewContext } from "./connection";
import { Alert, Citations, Fold } from "./pieces";
import type { Evidence, EvidencePage, ShowRows } from "./shapes";

export type Place = Omit<ShowRows, "action">;

const LONG_CELL = 40;

function Rows({ page, place }: { page: EvidencePage; place: Place }) {
  const say = useSay();
  const box = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const cited = box.current?.querySelector(".pf-cited") ?? box.current?.querySelector("[aria-current=true]");
    cited?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }, [page]);
  return (
    <div class="pf-scroll" tabIndex={0} ref={box}>
      <table>
        <thead>
          <tr>
            <th>{say("row")}</th>
            {page.columns.map(({ label }) => <th>{label}</th>)}
          </tr>
        </thead>
        <tbody>
          {page.rows.map(({ number, cells }) => (
            <tr aria-current={number === place.row}>
              <th>{number}</th>
              {page.columns.map(({ name, label }, at) => {
                const cell = cells[at] ?? "";
                const isCited = number === place.row && name === place.column;
                return <td data-label={label} class={`${cell.length > LONG_CELL ? "pf-long" : ""} ${isCited ? "pf-cited" : ""}`}>{cell}</td>;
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
  const [loaded, setLoaded] = useState<{ page: EvidencePage; place: Place } | null>(null);
  const panel = useRef<HTMLElement>(null);
  useEffect(() => void act("rows", place).then((page) => page && setLoaded({ page, place })), [place, language]);
  useEffect(() => panel.current?.focus(), [place.id, place.row, place.column]);
  const page = loaded?.place.id === place.id ? loaded.page : null;
  const turnTo = (start: number | null, label: string) =>
    start !== null && <button data-repeats onClick={() => open({ ...place, start })}>{label}</button>;
  return (
    <section class="pf-evidence pf-stack" ref={panel} tabIndex={-1} data-focus-scope aria-label={say("evidence")} onKeyDown={(event) => event.key === "Escape" && open(null)}>
      <div class="pf-row pf-spread">
        <span class="pf-heading">{page?.title ?? say("loading")}</span>
        <button data-focus onClick={() => open(null)}>{say("close")}</button>
      </div>
      <Alert text={error} />
      {page && loaded && (
        <>
          <p>{page.fact}</p>
          <p class="pf-muted">{page.source} <Citations ids={page.input ? [page.input] : []} /></p>
          {page.notes.map((note) => <p class="pf-notice">{note}</p>)}
          {page.rows.length > 0 && <Rows {...loaded} />}
          {page.links.map((url) => <a class="pf-muted" href={url} target="_blank" rel="noreferrer">{url}</a>)}
          <div class="pf-row">
            {turnTo(page.previous, say("earlier_rows"))}
            {turnTo(page.next, say("later_rows"))}
            <Python code={page.python} />
          </div>
          <p class="pf-muted">{say("how_to_cite", { citation: place.row ? `${place.id}.${place.row}` : place.id })}</p>
        </>
      )}
    </section>
  );
}

export function EvidenceList({ evidence }: { evidence: Evidence[] }) {
  const say = useSay();
  return (
    <Fold name="evidence-list" summary={`${say("evidence")} (${evidence.length})`}>
      <ul>
        {evidence.map(({ id, title, rows, date, days, failed }) => (
          <li>
            {failed ? title : <button class="pf-link" data-cite={id}>{title}</button>}{" "}
            <span class="pf-muted">
              {failed ? say("failed") : say("rows", { rows })}, {date}
              {days > 1 && `, ${say("days_old", { days })}`}
            </span>
          </li>
        ))}
      </ul>
    </Fold>
  );
}
