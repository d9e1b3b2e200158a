// A chart as a still picture. Nothing in one can scroll, so it grows until all of it shows.

import type { ECharts } from "echarts";
import { PAPER } from "../theme";
import { type Drawing, start } from "./drawing";

const MARGIN = 12;
// With no page, the width of a text is only estimated, and the reader's font may be wider.
const WIDER_FONT = 0.12;

export interface Picture {
  svg: string;
  width: number;
  height: number;
}

/** The chart's own rectangle, and whatever it draws beyond it. */
function extent(chart: ECharts) {
  const box = { left: 0, top: 0, right: chart.getWidth(), bottom: chart.getHeight() };
  for (const shape of chart.getZr().storage.getDisplayList(true)) {
    if (shape.type !== "tspan" || shape.invisible) continue;
    const { x, y, width, height } = shape.getPaintRect();
    if (!Number.isFinite(x + y + width + height)) continue;
    const spare = width * WIDER_FONT;
    const growsLeft = ["right", "center"].includes(shape.style.textAlign);
    box.left = Math.min(box.left, growsLeft ? x - spare : x);
    box.top = Math.min(box.top, y);
    box.right = Math.max(box.right, x + width + spare);
    box.bottom = Math.max(box.bottom, y + height + MARGIN / 2);
  }
  return box;
}

function framed(content: string, left: number, top: number, width: number, height: number): Picture {
  const size = `width="${width}" height="${height}"`;
  const paper = `<rect x="${left}" y="${top}" ${size} fill="${PAPER.surface}"/>`;
  const opening = `<svg ${size} viewBox="${left} ${top} ${width} ${height}" xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink">`;
  return { svg: `${opening}${paper}${content}</svg>`, width, height };
}

/** Every entry of the legend goes under the plot, in as many rows as it takes. */
function withWholeLegend(drawing: Drawing): Drawing {
  const legends = [drawing.option.legend ?? []].flat();
  if (legends.length !== 1) return drawing;
  const place = { top: drawing.height, bottom: "auto", left: MARGIN, right: MARGIN };
  const legend = { ...legends[0], ...place, type: "plain", orient: "horizontal", itemGap: 16 } as const;
  return { ...drawing, option: { ...drawing.option, legend } };
}

export function picture(drawing: Drawing, width: number): Picture {
  const chart = start(null, withWholeLegend(drawing), PAPER, { renderer: "svg", ssr: true, width, height: drawing.height });
  try {
    const content = chart.renderToSVGString().replace(/^<svg[^>]*>|<\/svg>\s*$/g, "");
    const { left, top, right, bottom } = extent(chart);
    return framed(content, Math.floor(left), Math.floor(top), Math.ceil(right - left) + 1, Math.ceil(bottom - top));
  } finally {
    chart.dispose();
  }
}

/** One under another. */
export function stacked(parts: Picture[]): Picture {
  let [content, height] = ["", 0];
  for (const part of parts) {
    content += `<g transform="translate(0 ${height})">${part.svg}</g>`;
    height += part.height;
  }
  return framed(content, 0, 0, Math.max(...parts.map((part) => part.width)), height);
}

export function paragraph(drawing: Drawing, text: string, width: number, font: object = {}): Picture {
  const style = { text, width: width * (1 - WIDER_FONT) - MARGIN, overflow: "break", lineHeight: 17, fill: PAPER.text, ...font };
  const graphic = [{ type: "text", x: MARGIN, y: MARGIN / 2, style }];
  return picture({ ...drawing, height: MARGIN, option: { graphic } as Drawing["option"] }, width);
}

/** Called by the kernel, with no page. */
export function toSvg(drawing: Drawing, width: number): string {
  return picture(drawing, width).svg;
}
