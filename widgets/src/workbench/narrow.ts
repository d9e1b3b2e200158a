import type { Drawing } from "./shapes";

export const NARROW_PX = 420;

const LEGEND_PX = 24;

type Axis = { type?: string; axisLabel?: object };

/** One of our charts at the dock's width: its legend and its names wrap, which takes more height. */
export function narrowed(drawing: Drawing): Drawing {
  const { legend, grid, yAxis = [] } = drawing.option as { legend?: object; grid?: { top: number }; yAxis?: Axis | Axis[] };
  const isGraph = (drawing.option.series as { type?: string }[] | undefined)?.[0]?.type === "graph";
  if (!grid || isGraph) return drawing; // a graph has no legend, and needs its margins for names
  const wrapped = { width: 96, overflow: "break", fontSize: 11, lineHeight: 12, interval: 0 };
  const option = {
    ...drawing.option,
    legend: { ...legend, type: "plain", itemWidth: 16, itemGap: 8 },
    grid: { ...grid, top: grid.top + LEGEND_PX, left: 2, right: 14 },
    yAxis: [yAxis].flat().map((axis) => (axis.type === "category" ? { ...axis, axisLabel: { ...axis.axisLabel, ...wrapped } } : axis)),
  };
  return { ...drawing, option, height: Math.round(drawing.height * 1.25) + LEGEND_PX };
}
