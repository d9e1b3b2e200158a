import * as echarts from "echarts";
import type { Language } from "../labels";
import { echartsTheme, type Palette, PAPER } from "../theme";

/** See views/charts/_drawing.py. */
export interface Drawing {
  title: string;
  caption: string;
  option: echarts.EChartsOption;
  maps: Record<string, Parameters<typeof echarts.registerMap>[1]>;
  height: number;
  table: string[][];
  language: Language;
}

export function start(element: HTMLElement | null, drawing: Drawing, palette: Palette, settings: echarts.EChartsInitOpts) {
  for (const [name, map] of Object.entries(drawing.maps)) echarts.registerMap(name, map);
  const chart = echarts.init(element, echartsTheme(palette), settings);
  try {
    chart.setOption({ ...drawing.option, backgroundColor: element?.isConnected ? "transparent" : palette.surface });
  } catch (error) {
    chart.dispose();
    throw error;
  }
  return chart;
}

/** Also called by the kernel, with no page. */
export function toSvg(drawing: Drawing, width: number): string {
  const chart = start(null, drawing, PAPER, { renderer: "svg", ssr: true, width, height: drawing.height });
  try {
    // With no page, the width of a name is only estimated, and a wider font would be cut.
    const { grid, yAxis } = drawing.option as { grid?: { left?: number }; yAxis?: { type?: string }[] };
    if (grid?.left && yAxis?.[0]?.type === "category") chart.setOption({ grid: { left: grid.left + 48 } });
    return chart.renderToSVGString();
  } finally {
    chart.dispose();
  }
}
