import { useEffect, useState } from "preact/hooks";
import type { Ask, Words } from "./Controls";
import type { Card, Offered } from "./shapes";

interface Props {
  card: Card;
  words: Words;
  ask: Ask;
  load: () => Promise<Offered[]>;
}

/** An open elective shows its courses at once. A course that is one choice of several, on a click. */
export function Offers({ card, words, ask, load }: Props) {
  const [isWanted, setWanted] = useState(card.course === null);
  const [offers, setOffers] = useState<Offered[]>();
  const [error, setError] = useState("");
  useEffect(() => {
    if (isWanted) load().then(setOffers, (failure: Error) => setError(failure.message));
  }, [isWanted]);

  async function take(course: string) {
    const wasRefused = (await ask("pin", `${course}=${card.term}`)) === undefined;
    if (card.course && !wasRefused) await ask("ban", card.course);
  }

  if (!isWanted) return card.has_choices ? <p><button onClick={() => setWanted(true)}>{words.other_choices}</button></p> : null;
  if (error) return <div class="pf-notice" role="alert">{error}</div>;
  if (!offers?.length) return <p class="pf-muted" role="status">{offers ? words.no_offers : words.looking}</p>;
  return (
    <div class="pf-plan-offers">
      <p><b>{words.offers}</b> <small>{words.offers_key}</small></p>
      <ul>
        {offers.map(({ course, title, facts }) => (
          <li key={course}>
            <button onClick={() => take(course)}>{words.take?.replace("{course}", () => course)}</button>
            <span>{title} <small>{facts.join(" · ")}</small></span>
          </li>
        ))}
      </ul>
    </div>
  );
}
