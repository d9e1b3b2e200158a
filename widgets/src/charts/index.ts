import type { AnyModel } from "@anywidget/types";
import * as echarts from "echarts";
import styles from "./chart.css";
import { echartsTheme, onThemeChange, pagePalette, PAPER } from "./theme";

export { styles };

export async function mount(element: HTMLElement, model: AnyModel): Promise<() => void> {
  const figure = element.appendChild(document.createElement("figure"));
  figure.className = "pf-chart";
  figure.appendChild(document.createElement("strong")).textContent = model.get("_title");
  const canvas = figure.appendChild(document.createElement("div"));
  canvas.style.height = `${model.get("_height")}px`;
  canvas.role = "img";
  canvas.ariaLabel = model.get("_title");
  figure.appendChild(document.createElement("figcaption")).textContent = model.get("_caption");

  let chart: echarts.ECharts | undefined;
  function draw(): void {
    chart = echarts.init(canvas, echartsTheme(pagePalette()), { renderer: "svg" });
    chart.setOption(model.get("_option"));
  }
  // Drawing waits for a size: the element may not be in the page yet.
  const resizing = new ResizeObserver(() => {
    if (canvas.clientWidth === 0) return;
    if (chart) chart.resize();
    else draw();
  });
  resizing.observe(canvas);
  const stopTheming = onThemeChange(() => chart?.setTheme(echartsTheme(pagePalette())));
  return () => {
    resizing.disconnect();
    stopTheming();
    chart?.dispose();
  };
}

/** Called by the kernel, with no page. */
export function toSvg(option: echarts.EChartsOption, width: number, height: number): string {
  const chart = echarts.init(null, echartsTheme(PAPER), { renderer: "svg", ssr: true, width, height });
  try {
    chart.setOption({ ...option, backgroundColor: PAPER.surface });
    return chart.renderToSVGString();
  } finally {
    chart.dispose();
  }
}
