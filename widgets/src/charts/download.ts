// A downloaded picture carries its title, source and date.

import { PAPER } from "../theme";
import { type Drawing, start, toSvg } from "./drawing";

const WIDTH = 760;
const MARGIN = 12;
const LINE = 17;

function captioned(drawing: Drawing): string {
  const plot = toSvg(drawing, WIDTH);
  const words = { width: WIDTH - 2 * MARGIN, overflow: "break", lineHeight: LINE, fill: PAPER.text };
  const top = drawing.title ? 2 * LINE : 0;
  const height = top + drawing.height + LINE * (2 + Math.ceil(new Blob([drawing.caption]).size / 110));
  const graphic = [
    { type: "text", x: MARGIN, y: MARGIN, style: { ...words, text: drawing.title, fontSize: 14, fontWeight: "bold" } },
    { type: "text", x: MARGIN, y: top + drawing.height + MARGIN, style: { ...words, text: drawing.caption } },
  ];
  const settings = { renderer: "svg", ssr: true, width: WIDTH, height } as const;
  const sheet = start(null, { ...drawing, option: { graphic } as Drawing["option"] }, PAPER, settings);
  const svg = sheet.renderToSVGString();
  sheet.dispose();
  return svg.replace(/<\/svg>\s*$/, () => `<g transform="translate(0 ${top})">${plot}</g></svg>`);
}

async function asPng(svg: string): Promise<string> {
  const image = new Image();
  image.src = svg;
  await image.decode();
  const canvas = Object.assign(document.createElement("canvas"), { width: 2 * image.width, height: 2 * image.height });
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  return canvas.toDataURL();
}

export async function download(drawing: Drawing, format: "png" | "svg"): Promise<void> {
  const svg = `data:image/svg+xml;charset=utf-8,${encodeURIComponent(captioned(drawing))}`;
  const link = document.createElement("a");
  link.href = format === "png" ? await asPng(svg) : svg;
  link.download = `${drawing.title.replace(/[^\p{L}\p{N}]+/gu, "-").slice(0, 80) || "chart"}.${format}`;
  link.click();
}
