import type { AnyModel } from "@anywidget/types";
import { render } from "preact";
import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import common from "../common.css";
import { request } from "../kernel";
import own from "./roster.css";
import type { Caseload, Line, Student, Words } from "./shapes";

export const styles = common + own;

const ROWS_AT_ONCE = 25;
const STATUS_COLUMN = 1;

interface Order {
  column: number;
  isDescending: boolean;
}

/** The places of the lines to show. With no order, and by status, the most urgent come first. */
function matching({ lines, headings }: Caseload, status: string, typed: string, order: Order | null): number[] {
  const words = typed.toLowerCase().split(/\s+/).filter(Boolean);
  const fits = (line: Line) => {
    const text = [...line.cells, line.risks].join("\n").toLowerCase().replaceAll(" ", "");
    return (!status || line.status === status) && words.every((word) => text.includes(word));
  };
  const places = lines.flatMap((line, place) => (fits(line) ? [place] : []));
  if (!order) return places;
  const sign = order.isDescending ? -1 : 1;
  const cell = (place: number) => lines[place]?.cells[order.column] ?? "";
  const isMissing = (place: number) => Number(cell(place) === "–");
  const compare = (a: number, b: number) => {
    if (order.column === STATUS_COLUMN) return a - b;
    return headings[order.column]?.is_a_number ? +cell(a) - +cell(b) : cell(a).localeCompare(cell(b), undefined, { numeric: true });
  };
  return places.sort((a, b) => isMissing(a) - isMissing(b) || sign * compare(a, b) || 0);
}

interface PageProps {
  model: AnyModel;
  line: number;
  places: number[];
  words: Words;
  open(line: number | null): void;
}

function StudentPage({ model, line, places, words, open }: PageProps) {
  const [student, setStudent] = useState<Student | null>(null);
  const [error, setError] = useState("");
  const back = useRef<HTMLButtonElement>(null);
  useEffect(() => back.current?.focus(), []);
  useEffect(() => {
    let isWanted = true;
    setStudent(null);
    setError("");
    request<Student>(model, { action: "open", line }).then(
      (found) => isWanted && setStudent(found),
      (failure: Error) => isWanted && setError(failure.message),
    );
    return () => void (isWanted = false);
  }, [model, line]);
  const step = (by: number, label: string) => {
    const other = places[places.indexOf(line) + by];
    return <button disabled={other === undefined} onClick={() => open(other ?? line)}>{label}</button>;
  };
  return (
    <>
      <div class="pf-row">
        <button ref={back} onClick={() => open(null)}>{words.back}</button>
        {step(-1, words.previous)}
        {step(1, words.next)}
      </div>
      {error && <p class="pf-notice" role="alert">{error}</p>}
      {!student && !error && <p class="pf-muted" role="status">{words.opening}</p>}
      {student && <h3>{student.name}</h3>}
      {student && <div class="pf-advisee" dangerouslySetInnerHTML={{ __html: student.html }} />}
    </>
  );
}

function Roster({ model }: { model: AnyModel }) {
  const caseload: Caseload = model.get("_caseload");
  const { headings, lines, words } = caseload;
  const [status, setStatus] = useState("");
  const [typed, setTyped] = useState("");
  const [order, setOrder] = useState<Order | null>(null);
  const [most, setMost] = useState(ROWS_AT_ONCE);
  const [opened, setOpened] = useState<number | null>(null);
  const places = useMemo(() => matching(caseload, status, typed, order), [caseload, status, typed, order]);
  const table = useRef<HTMLTableElement>(null);

  function open(line: number | null): void {
    if (line === null) requestAnimationFrame(() => table.current?.querySelector<HTMLElement>(`[data-line="${opened}"]`)?.focus());
    setOpened(line);
  }
  const sorted = (column: number) => (order?.column !== column ? undefined : order.isDescending ? "descending" : "ascending");
  const row = (place: number) => {
    const { cells, risks, status } = lines[place] as Line;
    const others = risks.split("\n").length - 1;
    return (
      <tr key={place} data-status={status} title={risks} onClick={() => open(place)}>
        <th scope="row"><button data-line={place}>{cells[0]}</button></th>
        {cells.slice(1).map((text, at) => (
          <td class={headings[at + 1]?.is_a_number ? "pf-number" : ""}>
            {text}
            {at === STATUS_COLUMN && others > 0 && <span class="pf-muted"> +{others}</span>}
          </td>
        ))}
      </tr>
    );
  };
  return (
    <section class="pf-widget pf-roster pf-stack" aria-label={words.roster} lang={caseload.language}>
      {opened !== null && <StudentPage model={model} line={opened} places={places} words={words} open={open} />}
      <div class="pf-stack" hidden={opened !== null}>
        <div class="pf-row">
          {[{ status: "", label: words.all }, ...caseload.statuses].map((each) => (
            <button aria-pressed={each.status === status} onClick={() => setStatus(each.status)}>{each.label}</button>
          ))}
          <input type="search" size={40} aria-label={words.search} placeholder={words.search} value={typed} onInput={(event) => setTyped(event.currentTarget.value)} />
        </div>
        <div class="scroll">
          <table ref={table}>
            <thead>
              <tr>
                {headings.map(({ label, is_a_number }, column) => (
                  <th scope="col" class={is_a_number ? "pf-number" : ""} aria-sort={sorted(column)}>
                    <button onClick={() => setOrder({ column, isDescending: sorted(column) === "ascending" })}>{label}</button>
                  </th>
                ))}
              </tr>
            </thead>
            <tbody>{places.slice(0, most).map(row)}</tbody>
          </table>
        </div>
        {places.length === 0 && <p role="status">{words.nobody}</p>}
        {places.length > most && (
          <p><button onClick={() => setMost(most * 2)}>{words.more} ({most} / {places.length})</button></p>
        )}
      </div>
      <p class="pf-muted">{caseload.notes}</p>
    </section>
  );
}

export async function mount(element: HTMLElement, model: AnyModel): Promise<() => void> {
  render(<Roster model={model} />, element);
  return () => render(null, element);
}
