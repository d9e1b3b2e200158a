import { useState } from "preact/hooks";
import type { Card, Change, Choice, Save, View } from "./shapes";

export type Ask = (kind: Change["kind"], value: string) => void;
export type Words = Record<string, string>;

interface Props {
  view: View;
  words: Words;
  ask: Ask;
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

/** What changes the plan as a whole, and the changes made so far. */
export function Settings({ view, words, ask, save }: Props & { save: (format: Save["format"]) => void }) {
  return (
    <div class="pf-row pf-plan-settings">
      <label>
        {words.max_units}{" "}
        <input type="number" min={1} max={40} key={view.max_units} defaultValue={view.max_units} onChange={(event) => ask("cap", event.currentTarget.value)} />
      </label>
      <Menu name={words.add_summer} choices={view.summers} onPick={(term) => ask("summer", term)} />
      <Menu name={words.fail_current} choices={view.in_progress} onPick={(course) => ask("fail", course)} />
      {view.offers_cautious && <button onClick={() => ask("cautious", "yes")}>{words.cautious}</button>}
      {view.undos.map((what) => (
        <button key={what} class="pf-plan-undo" aria-label={words.undo?.replace("{what}", what)} onClick={() => ask("undo", what)}>
          {what} ✕
        </button>
      ))}
      <span class="pf-plan-saving pf-row">
        <button onClick={() => save("html")}>↓ {words.save_page}</button>
        <button onClick={() => save("xlsx")}>↓ {words.save_sheet}</button>
      </span>
    </div>
  );
}

/** Why the chosen course is there, and what can be done with it. */
export function Chosen({ view, words, ask, card }: Props & { card: Card }) {
  const [term, setTerm] = useState(card.term);
  const facts = [
    [words.why, card.why],
    [words.rule, card.rule],
    [words.prerequisites, card.prerequisites],
    [words.assumes, card.assumes],
  ];
  return (
    <div class="pf-plan-chosen pf-stack" role="group" aria-label={card.course}>
      <p class="pf-heading">{card.course} {card.title}</p>
      <dl>{facts.map(([name, text]) => text && [<dt>{name}</dt>, <dd>{text}</dd>])}</dl>
      <div class="pf-row">
        <button disabled={card.change === "failed" || card.change === "repeated"} onClick={() => ask("fail", card.course)}>{words.fail}</button>
        <button onClick={() => ask("pin", `${card.course}=${card.term}`)}>{words.pin}</button>
        <button onClick={() => ask("ban", card.course)}>{words.ban}</button>
        <label>
          {words.move_to}{" "}
          <select value={term} onChange={(event) => setTerm(event.currentTarget.value)}>
            {view.terms.map(({ value, label }) => (
              <option value={value}>{label}</option>
            ))}
          </select>
        </label>
        <button disabled={term === card.term} onClick={() => ask("move", `${card.course}=${term}`)}>{words.move}</button>
      </div>
    </div>
  );
}
