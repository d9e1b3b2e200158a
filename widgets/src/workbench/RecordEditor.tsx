import { useContext, useEffect, useId, useRef, useState } from "preact/hooks";
import { useAction, useSay, ViewContext } from "./connection";
import { Alert } from "./pieces";
import type { RecordPage, RecordRow } from "./shapes";

const CELLS = ["term", "course", "grade", "units"] as const;
const BLANK: RecordRow = { term: "", course: "", grade: "", units: "", credit: "UC", mark: null, note: "", unread: "" };

interface RowProps {
  row: RecordRow;
  number: number;
  page: RecordPage;
  gradeList: string;
  onChange(row: RecordRow): void;
  onRemove(): void;
}

function Row({ row, number, page, gradeList, onChange, onRemove }: RowProps) {
  const say = useSay();
  const named = (what: string) => say("record_cell", { what, number });
  function edit(cell: (typeof CELLS)[number], value: string): void {
    // The units and the repeat mark were those of the course that the row named before.
    const saved = page.rows.some((each) => each.course === row.course && each.units === row.units);
    const dropped = cell === "course" && saved ? { units: "", mark: null } : {};
    onChange({ ...row, ...dropped, [cell]: value, note: "" });
  }
  return (
    <tbody class={row.unread ? "pf-unread" : ""}>
      {row.unread && <tr><td colSpan={6}>{say("unread_line")} <code>{row.unread}</code></td></tr>}
      <tr class="pf-cells">
        {CELLS.map((cell) => (
          <td class={`pf-cell-${cell}`} data-label={say(`record_${cell}`)}>
            <input
              aria-label={named(say(`record_${cell}`))}
              placeholder={say(`record_${cell}`)}
              list={cell === "grade" ? gradeList : undefined}
              autocomplete="off"
              spellcheck={false}
              value={row[cell]}
              onInput={(event) => edit(cell, event.currentTarget.value)}
            />
          </td>
        ))}
        <td>
          <select aria-label={named(say("record_credit"))} value={row.credit} onChange={(event) => onChange({ ...row, credit: event.currentTarget.value as RecordRow["credit"] })}>
            {Object.entries(page.credits).map(([value, words]) => <option value={value}>{words}</option>)}
          </select>
        </td>
        <td><button class="pf-quiet" aria-label={named(say("record_remove"))} onClick={onRemove}>{say("record_remove")}</button></td>
      </tr>
      {row.note && <tr><td colSpan={6} class="pf-muted">{row.note}</td></tr>}
    </tbody>
  );
}

/** Grades stay in the kernel until this is opened, so no saved widget state has them from here. */
export function RecordEditor({ version, hasAsked }: { version: string | null; hasAsked: boolean }) {
  const say = useSay();
  const { language } = useContext(ViewContext);
  const { act, error } = useAction();
  const [page, setPage] = useState<RecordPage | null>(null);
  const [edited, setEdited] = useState<RecordRow[] | null>(null);
  const [text, setText] = useState("");
  const gradeList = useId();
  const table = useRef<HTMLTableElement>(null);
  const addButton = useRef<HTMLButtonElement>(null);
  const [added, setAdded] = useState(0);
  useEffect(() => void act("show_record", {}).then((found) => found && setPage(found)), [version, language]);
  useEffect(() => setEdited(null), [version]);
  useEffect(() => void (added && table.current?.querySelector<HTMLElement>("tbody:last-child .pf-cell-course input")?.focus()), [added]);
  if (!page) return error ? <Alert text={error} /> : <p class="pf-muted">{say("loading")}</p>;

  const rows = edited ?? page.rows;
  async function save(kept: RecordRow[], pasted: string, isCorrection: boolean): Promise<void> {
    const saved = await act("save_record", { rows: kept, text: pasted, is_correction: isCorrection });
    if (!saved) return;
    setPage(saved);
    setEdited(null);
    setText("");
  }
  function add(): void {
    setEdited([...rows, { ...BLANK, term: rows.at(-1)?.term ?? "" }]);
    setAdded(added + 1);
  }
  function remove(at: number): void {
    setEdited(rows.filter((_, place) => place !== at));
    addButton.current?.focus();
  }
  // Only the person can tell more courses from a whole new record, or from another student's.
  const mustChoose = page.rows.length > 0 && text.trim() !== "";
  const unread = page.rows.filter((row) => row.unread).length;
  return (
    <>
      {rows.length > 0 && (
        <table ref={table} aria-label={say("my_courses")}>
          <thead>
            <tr>
              {[...CELLS, "credit" as const].map((cell) => <th scope="col" class={`pf-cell-${cell}`}>{say(`record_${cell}`)}</th>)}
              <td />
            </tr>
          </thead>
          {rows.map((row, at) => (
            <Row
              row={row}
              number={at + 1}
              page={page}
              gradeList={gradeList}
              onChange={(changed) => setEdited(rows.map((each, place) => (place === at ? changed : each)))}
              onRemove={() => remove(at)}
            />
          ))}
        </table>
      )}
      <datalist id={gradeList}>{page.grades.map((grade) => <option value={grade} />)}</datalist>
      <div class="pf-row"><button ref={addButton} onClick={add}>{say("record_add")}</button></div>
      <label class="pf-muted">
        {say("record_hint")}
        <textarea rows={rows.length ? 2 : 7} spellcheck={false} placeholder={say("record_example")} value={text} onInput={(event) => setText(event.currentTarget.value)} />
      </label>
      <div class="pf-row">
        <button onClick={() => save(rows, text, true)}>{say(mustChoose ? "add_to_record" : "save_record")}</button>
        {mustChoose && <button onClick={() => save([], text, true)}>{say("correct_record")}</button>}
        {mustChoose && hasAsked && <button onClick={() => save([], text, false)}>{say("replace_record")}</button>}
        {page.summary && <button onClick={() => save([], "", false)}>{say("forget_record")}</button>}
      </div>
      <Alert text={error} />
      <Alert text={unread ? say("unread_lines", { count: unread }) : ""} />
      <p role="status">{edited ? say("record_unsaved") : page.summary}</p>
      {!edited && page.notes.map((note) => <p class="pf-muted">{note}</p>)}
    </>
  );
}
