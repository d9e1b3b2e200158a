import * as echarts from "echarts";
import type { Language } from "../labels";
import { echartsTheme, type Palette } from "../theme";

/** See views/drawing.py. */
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
