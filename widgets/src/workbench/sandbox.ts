// A model's page runs in two nested sandboxed frames. The policy stops it from loading anything,
// and the outer frame's policy stops the inner one from navigating away.

import type { Palette } from "../theme";
import type { Visual } from "./shapes";

const POLICY =
  "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data:; font-src data:; " +
  "frame-src 'none'; base-uri 'none'; form-action 'none'";
const HEAD = `<!doctype html><meta http-equiv="Content-Security-Policy" content="${POLICY}">`;

const json = (value: unknown) => JSON.stringify(value).replaceAll("<", "\\u003c");

/** Without the elements that can open a connection, which no policy forbids. */
function inert(markup: string): string {
  return markup.replace(/<(?=(?:link|meta|base|i?frame|object|embed)\b)/gi, "&lt;");
}

function innerPage(visual: Visual, palette: Palette): string {
  const { text, muted, line: border, brand, surface: background, font } = palette;
  const colours = { text, muted, border, brand, background };
  const variables = Object.entries(colours).map(([name, value]) => `--pathfinder-${name}:${value};`).join("");
  const canvas = '<canvas id="pathfinder-canvas" width="960" height="520"></canvas>';
  return `${HEAD}<style>:root{${variables}}html,body{height:100%}
body{margin:0;color:${text};background:${background};font:14px ${font}}
canvas,body>svg{display:block;max-width:100%;max-height:100%}</style><script>
onerror = (error) => parent.parent.postMessage({ pathfinderError: String(error) }, "*");
onunhandledrejection = (event) => onerror(event.reason);
delete window.RTCPeerConnection; delete window.webkitRTCPeerConnection;
window.PATHFINDER_DATA = ${json(visual.data ?? {})}; window.PATHFINDER_THEME = ${json({ ...colours, font })};
</script><body>${visual.kind === "canvas" ? canvas : ""}${inert(visual.markup)}
<script>${visual.script.replace(/<(?=\/script|!--)/gi, "\\x3c")}</script>`;
}

export function sandboxedPage(visual: Visual, palette: Palette): string {
  const inner = innerPage(visual, palette).replaceAll("&", "&amp;").replaceAll('"', "&quot;");
  return `${HEAD}<style>html,body,iframe{display:block;width:100%;height:100%;margin:0;border:0}</style>
<iframe title="visual" sandbox="allow-scripts" referrerpolicy="no-referrer" srcdoc="${inner}"></iframe>`;
}
