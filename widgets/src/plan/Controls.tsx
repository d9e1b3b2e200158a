import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Card, Change, Choice, Restart, Save, Undo, View } from "./shapes";

export type Ask = (kind: Change["kind"], value: string) => Promise<unknown>;
export type Words = Record<string, string>;

interface Props {
  view: View;
  words: Words;
  ask: Ask;
}

/** An open elective has no course to place, a failed attempt is settled, and a course is failed only once. */
export function can(kind: "pin" | "move" | "fail", card: Card): boolean {
  return card.course !== null && card.change !== "failed" && !(kind === "fail" && card.change === "repeated");
}

function Cap({ view, words, ask }: Props) {
  const input = useRef<HTMLInputElement>(null);
  const sent = useRef<string>(undefined);
  const cap = useRef(view.max_units);
  cap.current = view.max_units;
  // A number that was refused must not stay there, as if it were the plan's.
  function reset() {
    if (input.current) input.current.value = String(cap.current);
  }
  useLayoutEffect(reset, [view.max_units]);

  async function apply(event: Event) {
    const { value } = event.target as HTMLInputElement;
    if (value === sent.current || value === String(cap.current)) return;
    sent.current = value;
    await ask("cap", value);
    if (input.current?.value === value) reset();
    sent.current = undefined;
  }

  // JupyterLab cancels Enter's default, so the input reports no change by itself.
  return (
    <label>
      {words.max_units} <input ref={input} type="number" min={1} max={40} onChange={apply} onKeyDown={(event) => event.key === "Enter" && apply(event)} />
    </label>
  );
}

function Menu({ name, choices, onPick }: { name?: string; choices: Choice[]; onPick: (value: string) => void }) {
  if (choices.length === 0) return null;
  return (
    <select aria-label={name} value="" onChange={(event) => onPick(event.currentTarget.value)}>
      <option value="" hidden>{name}</option>
      {choices.map(({ value, label }) => (
        <option value={value}>{label}</option>
      ))}
    </select>
  );
}

interface SettingsProps extends Props {
  send: (message: Undo | Restart) => void;
  save: (format: Save["format"]) => void;
}

/** What changes the plan as a whole, and the changes made so far. */
export function Settings({ view, words, ask, send, save }: SettingsProps) {
  return (
    <div class="pf-row pf-plan-settings">
      {view.max_units !== null && <Cap view={view} words={words} ask={ask} />}
      <Menu name={words.add_summer} choices={view.summers} onPick={(term) => ask("summer", term)} />
      <Menu name={words.fail_current} choices={view.in_progress} onPick={(course) => ask("fail", course)} />
      {view.undos.map(({ kind, value, label }) => (
        <button key={kind + value} class="pf-plan-undo" aria-label={words.undo?.replace("{what}", () => label)} onClick={() => send({ action: "undo", kind, value })}>
          {label} ✕
        </button>
      ))}
      {view.undos.length > 0 && <button key="afresh" onClick={() => send({ action: "restart", with_offer: false })}>{words.afresh}</button>}
      {view.has_offer && <button key="offer" onClick={() => send({ action: "restart", with_offer: true })}>{words.take_up}</button>}
      <span class="pf-plan-saving pf-row">
        <button onClick={() => save("html")}>↓ {words.save_page}</button>
        <button onClick={() => save("xlsx")}>↓ {words.save_sheet}</button>
      </span>
    </div>
  );
}

/** Why the chosen card is there, and what can be done with it. */
export function Chosen({ view, words, ask, card, children }: Props & { card: Card; children: ComponentChildren }) {
  const attempt = card.change === "failed" || card.change === "repeated" ? ` (${words[card.change]})` : "";
  const facts = [
    [words.findings, card.findings],
    [words.why, card.why],
    [words.rule, card.rule],
    [words.prerequisites, card.prerequisites],
    [words.assumes, card.assumes],
  ];
  return (
    <div class="pf-plan-chosen pf-stack" role="group" aria-label={(card.course ?? card.title) + attempt}>
      <p class="pf-heading">{card.course} {card.title}{attempt}</p>
      <dl>{facts.map(([name, text]) => text && [<dt>{name}</dt>, <dd>{text}</dd>])}</dl>
      {card.course && <Changes view={view} words={words} ask={ask} card={card} course={card.course} />}
      {children}
    </div>
  );
}

function Changes({ view, words, ask, card, course }: Props & { card: Card; course: string }) {
  const [term, setTerm] = useState(card.term);
  const { way_round } = card;
  return (
    <>
      {way_round && (
        <p>
          <button onClick={() => ask("meet", course)}>{words.meet?.replace("{words}", () => way_round)}</button>
        </p>
      )}
      <div class="pf-row">
        <button disabled={!can("fail", card)} onClick={() => ask("fail", `${course}=${card.term}`)}>{words.fail}</button>
        <button disabled={!can("pin", card)} onClick={() => ask("pin", `${course}=${card.term}`)}>{words.pin}</button>
        <button onClick={() => ask("ban", course)}>{words.ban}</button>
        <label>
          {words.move_to}{" "}
          <select disabled={!can("move", card)} value={term} onChange={(event) => setTerm(event.currentTarget.value)}>
            {view.terms.map(({ value, label }) => (
              <option value={value}>{label}</option>
            ))}
          </select>
        </label>
        <button disabled={term === card.term} onClick={() => ask("move", `${course}=${term}`)}>{words.move}</button>
      </div>
    </>
  );
}
