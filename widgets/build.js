import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { build } from "esbuild";

const outdir = "../pathfinder_nb/views/static";
const shared = { bundle: true, minify: true, target: "es2022", outdir, loader: { ".css": "text" } };

await build({ ...shared, entryPoints: ["src/loader.ts"], format: "esm" });
// Plain scripts, so that the kernel can run the charts too, to draw their static form.
await build({
  ...shared,
  entryPoints: {
    charts: "src/charts/index.ts",
    explorer: "src/explorer/index.tsx",
    plan: "src/plan/index.tsx",
    roster: "src/roster/index.tsx",
    workbench: "src/workbench/index.tsx",
  },
  format: "iife",
  globalName: "bundle",
  legalComments: "none",
});

const notices = [
  "echarts/NOTICE",
  "echarts/LICENSE",
  "echarts/licenses/LICENSE-d3",
  "zrender/LICENSE",
  "tslib/LICENSE.txt",
  "preact/LICENSE",
].map((path) => `== ${path}\n\n${readFileSync(`node_modules/${path}`, "utf8")}`);
mkdirSync(outdir, { recursive: true });
writeFileSync(`${outdir}/THIRD-PARTY-LICENSES.txt`, notices.join("\n\n"));
