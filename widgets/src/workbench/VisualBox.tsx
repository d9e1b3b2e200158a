import { useContext, useEffect, useRef, useState } from "preact/hooks";
import { type Bundle, loadBundle } from "../bundles";
import type { Drawing } from "../charts/drawing";
import type { show } from "../charts/figure";
import { onThemeChange, pagePalette } from "../theme";
import { useAction, useSay, ViewContext } from "./connection";
import { NARROW_PX, narrowed } from "./narrow";
import { Alert, Citations } from "./pieces";
import { sandboxedPage } from "./sandbox";
import type { Visual } from "./shapes";

interface Props {
  visual: Visual;
  report(error: string): void;
}

interface ChartProps {
  drawing: Visual["drawing"];
  bundle?: string;
  /** Only ours are rearranged for a narrow view. */
  isOurs: boolean;
  report?(error: string): void;
}

export function Chart({ drawing: given, bundle, isOurs, report }: ChartProps) {
  const { model } = useContext(ViewContext);
  const host = useRef<HTMLDivElement>(null);
  const [isNarrow, setNarrow] = useState(false);
  useEffect(() => {
    const resizing = new ResizeObserver(([size]) => size?.contentRect.width && setNarrow(size.contentRect.width < NARROW_PX));
    if (host.current) resizing.observe(host.current);
    return () => resizing.disconnect();
  }, []);
  useEffect(() => {
    const element = host.current;
    if (!element || !given) return;
    const drawing = isNarrow && isOurs ? narrowed(given) : given;
    const loading = loadBundle<Bundle & { show: typeof show }>(model, "charts", bundle ?? "", element);
    const shown = loading.then((charts) => charts.show(element, drawing as unknown as Drawing, report));
    return () => void shown.then((remove) => remove());
  }, [model, given, isNarrow]);
  return <div ref={host} />;
}

function Page({ visual, report }: Props) {
  const say = useSay();
  const frame = useRef<HTMLIFrameElement>(null);
  const [palette, setPalette] = useState(pagePalette);
  const [error, setError] = useState("");
  const [isListening, setListening] = useState(false);
  useEffect(() => onThemeChange(() => setPalette(pagePalette())), []);
  useEffect(() => {
    function receive({ source, data }: MessageEvent): void {
      if (typeof data?.pathfinderError !== "string" || (source as Window)?.parent !== frame.current?.contentWindow) return;
      removeEventListener("message", receive); // one report is enough
      setError(data.pathfinderError.slice(0, 300));
      report(data.pathfinderError.slice(0, 300));
    }
    setError("");
    addEventListener("message", receive);
    setListening(true);
    return () => removeEventListener("message", receive);
  }, [visual]);
  return (
    <>
      {isListening && (
        <iframe ref={frame} title={visual.title} sandbox="allow-scripts" referrerpolicy="no-referrer" height={visual.height} srcdoc={sandboxedPage(visual, palette)} />
      )}
      <Alert text={error && say("render_error", { error })} />
      <details>
        <summary class="pf-muted">{say("inspect_source")}</summary>
        <pre class="pf-scroll" tabIndex={0}>{[visual.markup, visual.script, JSON.stringify(visual.data ?? {})].join("\n\n").trim()}</pre>
      </details>
    </>
  );
}

export function VisualBox({ visual }: { visual: Visual }) {
  const say = useSay();
  const { act } = useAction();
  const report = (error: string) => !visual.retired && act("render_failed", { section: visual.section, error });
  const picture =
    visual.kind === "echarts" ? <Chart drawing={visual.drawing} bundle={visual.bundle} isOurs={visual.checked} report={report} /> : <Page visual={visual} report={report} />;
  return (
    <div class="pf-visual">
      <div class="pf-row">
        {visual.title !== visual.drawing?.title && <span class="pf-heading">{visual.title}</span>}
        <span class="pf-tag">{say(`origin_${visual.origin}`)}</span>
        {!visual.checked && <span class="pf-tag pf-is-unverified">⚠ {say("unchecked")}</span>}
        <Citations ids={visual.evidence_ids} />
      </div>
      {visual.error ? <Alert text={say("render_error", { error: visual.error })} /> : picture}
      <p class="pf-muted">
        {visual.rationale} {visual.assumptions && `${say("assumptions")} ${visual.assumptions}`}
      </p>
    </div>
  );
}
