export interface Palette {
  text: string;
  muted: string;
  line: string;
  surface: string;
  brand: string;
  font: string;
}

export const PAPER: Palette = {
  text: "#212121",
  muted: "#616161",
  line: "#e0e0e0",
  surface: "#ffffff",
  brand: "#1976d2",
  font: "system-ui, sans-serif",
};

const VARIABLES: Palette = {
  text: "--jp-ui-font-color1",
  muted: "--jp-ui-font-color2",
  line: "--jp-border-color2",
  surface: "--jp-layout-color1",
  brand: "--jp-brand-color1",
  font: "--jp-ui-font-family",
};

const NIGHT: Palette = { ...PAPER, text: "#eceeed", muted: "#aab2af", line: "#3b403e", surface: "#181c1a", brand: "#64b5f6" };

/** Jupyter's colours or, in another host, our own for its light or dark theme. */
export function pagePalette(): Palette {
  const style = getComputedStyle(document.body);
  const palette = { ...(document.body.dataset.theme === "dark" ? NIGHT : PAPER) };
  for (const name of Object.keys(VARIABLES) as (keyof Palette)[]) {
    palette[name] = style.getPropertyValue(VARIABLES[name]).trim() || palette[name];
  }
  return palette;
}

/** JupyterLab and marimo name the theme on the body, once its style sheet has loaded. */
export function onThemeChange(callback: () => void): () => void {
  const observer = new MutationObserver(callback);
  observer.observe(document.body, { attributeFilter: ["data-jp-theme-name", "data-theme"] });
  return () => observer.disconnect();
}

export function echartsTheme(palette: Palette): Record<string, unknown> {
  const text = { color: palette.text };
  const label = { label: { ...text, textBorderWidth: 0 } };
  const axis = {
    axisLabel: text,
    nameTextStyle: text,
    axisLine: { lineStyle: { color: palette.muted } },
    axisTick: { lineStyle: { color: palette.muted } },
    splitLine: { lineStyle: { color: palette.line } },
  };
  return {
    // After the brand colour, hues that stay apart under colour blindness.
    color: [palette.brand, "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#999999"],
    textStyle: { ...text, fontFamily: palette.font },
    title: { textStyle: text, subtextStyle: { color: palette.muted } },
    legend: { textStyle: text, pageTextStyle: text },
    tooltip: { backgroundColor: palette.surface, borderColor: palette.line, textStyle: text },
    categoryAxis: axis,
    valueAxis: axis,
    timeAxis: axis,
    logAxis: axis,
    bar: label,
    line: label,
    scatter: label,
    graph: label,
    sankey: label,
    pie: label,
    radar: { axisName: text },
    visualMap: { textStyle: text },
  };
}
