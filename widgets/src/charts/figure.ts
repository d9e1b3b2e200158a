import type { ECharts } from "echarts";
import { sayIn } from "../labels";
import { echartsTheme, onThemeChange, pagePalette } from "../theme";
import { download } from "./download";
import { type Drawing, start } from "./drawing";

function add<K extends keyof HTMLElementTagNameMap>(parent: Element, tag: K, className = "", text = "") {
  return Object.assign(parent.appendChild(document.createElement(tag)), { className, textContent: text });
}

function addInspector(figure: HTMLElement, drawing: Drawing): void {
  const details = add(figure, "details");
  add(details, "summary", "pf-muted", `${sayIn(drawing.language)("inspect")} · PNG · SVG`);
  const fill = () => {
    const buttons = add(details, "div", "pf-row");
    for (const format of ["png", "svg"] as const) {
      add(buttons, "button", "", format.toUpperCase()).onclick = () => download(drawing, format);
    }
    const box = Object.assign(add(details, "div", "pf-scroll"), { tabIndex: 0 });
    const table = add(box, "table");
    drawing.table.forEach((cells, at) => {
      const row = add(table, "tr");
      for (const cell of cells) add(row, at === 0 && cell ? "th" : "td", "", cell);
    });
    add(box, "pre", "", JSON.stringify(drawing.option, null, 1).slice(0, 200_000));
  };
  details.addEventListener("toggle", fill, { once: true });
}

/** Returns the function that takes it away again. */
export function show(element: HTMLElement, drawing: Drawing, onError?: (error: string) => void): () => void {
  const root = add(element, "div", "pf-widget pf-chart");
  const figure = add(root, "figure");
  add(figure, "div", "pf-heading", drawing.title);
  const canvas = add(figure, "div");
  canvas.style.height = `${drawing.height}px`;
  canvas.role = "img";
  canvas.ariaLabel = drawing.title || sayIn(drawing.language)("inspect");
  add(figure, "figcaption", "pf-muted", drawing.caption);
  addInspector(root, drawing);

  let chart: ECharts | undefined;
  // Drawing waits for a size: the element may not be in the page yet.
  const resizing = new ResizeObserver(() => {
    if (canvas.clientWidth === 0) return;
    try {
      if (chart) chart.resize();
      else chart = start(canvas, drawing, pagePalette(), { renderer: "svg" });
    } catch (error) {
      resizing.disconnect();
      const notice = add(figure, "p", "pf-notice", sayIn(drawing.language)("render_error", { error: `${error}` }));
      notice.role = "alert";
      canvas.replaceWith(notice);
      onError?.(`${error}`);
    }
  });
  resizing.observe(canvas);
  const stopTheming = onThemeChange(() => chart?.setTheme(echartsTheme(pagePalette())));
  return () => {
    resizing.disconnect();
    stopTheming();
    chart?.dispose();
    root.remove();
  };
}
