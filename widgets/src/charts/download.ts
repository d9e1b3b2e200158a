// A downloaded picture carries its title, source and date.

import type { Drawing } from "./drawing";
import { paragraph, picture, stacked } from "./picture";

const WIDTH = 760;

function captioned(drawing: Drawing): string {
  const title = paragraph(drawing, drawing.title, WIDTH, { fontSize: 14, fontWeight: "bold" });
  return stacked([title, picture(drawing, WIDTH), paragraph(drawing, drawing.caption, WIDTH)]).svg;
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
