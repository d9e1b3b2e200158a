import type { AnyModel } from "@anywidget/types";
import { render } from "preact";
import { useEffect, useId, useRef, useState } from "preact/hooks";
import common from "../common.css";
import { request, useChanges } from "../kernel";
import { sayIn } from "../labels";
import own from "./explorer.css";
import type { About, Filters, Page } from "./shapes";

export const styles = common + own;

const TYPING_PAUSE_MS = 200;
const RATINGS = [1, 2, 3, 4, 5];

type Range = "year_from" | "year_to" | "rating_from" | "rating_to";

function Bars({ bars }: Page) {
  const most = Math.max(1, ...bars.map(([, count]) => count));
  return (
    <ul class="pf-bars pf-muted">
      {bars.map(([name, count]) => (
        <li>
          <span>{name}</span>
          <i style={{ width: `${(100 * count) / most}%` }} />
          <span>{count}</span>
        </li>
      ))}
    </ul>
  );
}

function Comments({ rows }: Page) {
  return (
    <ul class="pf-comments">
      {rows.map(({ about, pieces, url }) => (
        <li>
          <div class="pf-muted">{url ? <a href={url} target="_blank" rel="noreferrer">{about || url}</a> : about}</div>
          {pieces.map((piece, at) => (at % 2 ? <mark>{piece}</mark> : piece))}
        </li>
      ))}
    </ul>
  );
}

function Explorer({ model }: { model: AnyModel }) {
  useChanges(model);
  const about: About = model.get("_about");
  const page: Page = model.get("_page");
  const say = sayIn(about.language);
  const [typed, setTyped] = useState<Filters | null>(null);
  const [error, setError] = useState("");
  const filters: Filters = typed ?? model.get("_filters");
  const [code, setCode] = useState<"closed" | "shown" | "copied">("closed");
  const latest = useRef(typed);
  latest.current = typed;
  const id = useId();

  useEffect(() => {
    if (!typed) return;
    const send = () =>
      request(model, typed).then(
        () => latest.current === typed && setTyped(null),
        (failure: Error) => setError(failure.message),
      );
    const timer = setTimeout(send, TYPING_PAUSE_MS);
    setError("");
    return () => clearTimeout(timer);
  }, [model, typed]);

  function change(changes: Filters): void {
    setTyped({ ...filters, start: 0, ...changes });
    if (code === "copied") setCode("shown");
  }
  function copy(): void {
    setCode("shown"); // the clipboard is not there on plain HTTP
    navigator.clipboard?.writeText(page.code).then(() => setCode("copied"), () => {});
  }
  const choice = (name: Range, values: number[]) => (
    <label>
      {say(name)}
      <select value={filters[name] ?? ""} onChange={(event) => change({ [name]: +event.currentTarget.value || null })}>
        <option value="">{say("any")}</option>
        {values.map((value) => (
          <option value={value}>{value}</option>
        ))}
      </select>
    </label>
  );
  const names = (name: "group" | "professor", heading: string, values: string[], hint: string) => (
    <>
      <label>
        {heading}
        <input list={id + name} maxLength={2000} size={20} placeholder={hint} value={filters[name]} onInput={(event) => change({ [name]: event.currentTarget.value })} />
      </label>
      <datalist id={id + name}>
        {values.map((value) => (
          <option value={value} />
        ))}
      </datalist>
    </>
  );
  return (
    <section class="pf-widget pf-explorer pf-stack" aria-label={say("explorer")} aria-busy={!!typed}>
      <div class="pf-row pf-muted">
        <label>
          {say("keyword")}
          <input type="search" maxLength={200} size={24} placeholder={about.words.keyword_hint} value={filters.keyword} onInput={(event) => change({ keyword: event.currentTarget.value })} />
        </label>
        {names("group", say(about.group), about.groups, about.group === "course" ? about.words.course_hint : say("any"))}
        {about.professors.length > 0 && names("professor", about.words.professor, about.professors, say("any"))}
        {about.themes.length > 0 && (
          <label>
            {about.words.theme}
            <select value={filters.theme ?? ""} onChange={({ currentTarget: { value } }) => change({ theme: value ? +value : null })}>
              <option value="">{say("any")}</option>
              {about.themes.map((name, at) => (
                <option value={at}>{name}</option>
              ))}
            </select>
          </label>
        )}
        {about.years.length > 0 && [choice("year_from", about.years), choice("year_to", about.years)]}
        {about.rated && [choice("rating_from", RATINGS), choice("rating_to", RATINGS)]}
      </div>
      {error && <p class="pf-notice" role="alert">{error}</p>}
      <p role="status">
        {say("matching", { count: page.count, total: about.total })} {page.summary}{" "}
        {typed && <span class="pf-muted">{say("loading")}</span>}
      </p>
      <Bars {...page} />
      <Comments {...page} />
      <div class="pf-row">
        <button disabled={page.previous === null} onClick={() => change({ start: page.previous ?? 0 })}>{say("earlier_rows")}</button>
        <button disabled={page.next === null} onClick={() => change({ start: page.next ?? 0 })}>{say("later_rows")}</button>
        <button disabled={!!typed} onClick={copy}>{code === "copied" ? say("copied") : about.words.as_pandas}</button>
        <span class="pf-muted">{say("selection_hint")}</span>
      </div>
      {code !== "closed" && <pre>{page.code}</pre>}
      <p class="pf-muted">{about.caption}</p>
    </section>
  );
}

export async function mount(element: HTMLElement, model: AnyModel): Promise<() => void> {
  render(<Explorer model={model} />, element);
  return () => render(null, element);
}
