import { useEffect, useRef, useState } from "preact/hooks";
import { useSay } from "./connection";
import { OutdatedTag } from "./pieces";

/** A plan or a degree's progress. It starts small, and a tall one shows only its top. */
export function SheetBox({ html, isOutdated }: { html: string; isOutdated: boolean }) {
  const say = useSay();
  const box = useRef<HTMLDivElement>(null);
  const [isWhole, setWhole] = useState(false);
  const [isCut, setCut] = useState(false);
  useEffect(() => {
    const element = box.current;
    if (!element?.firstElementChild) return;
    const resizing = new ResizeObserver(() => setCut(element.scrollHeight > element.clientHeight + 1));
    resizing.observe(element);
    resizing.observe(element.firstElementChild);
    return () => resizing.disconnect();
  }, [html]);
  return (
    <div class={isOutdated ? "pf-outdated" : ""}>
      {isOutdated && <OutdatedTag />}
      <div
        class={`pf-sheet ${isWhole ? "" : "pf-small"} ${isCut ? "pf-cut" : ""}`}
        ref={box}
        // What is opened or reached by keyboard must not be cut off.
        onClick={(event) => (event.target as HTMLElement).closest("summary") && setWhole(true)}
        onKeyUp={() => isCut && setWhole(true)}
        dangerouslySetInnerHTML={{ __html: html }}
      />
      <button class="pf-quiet" aria-expanded={isWhole} onClick={() => setWhole(!isWhole)}>{say(isWhole ? "show_less" : "show_all")}</button>
    </div>
  );
}
