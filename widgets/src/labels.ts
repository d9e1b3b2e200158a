import labels from "../../pathfinder_nb/views/labels.json";

export type Language = "en" | "zh";
export type Label = keyof typeof labels;
export type Say = (name: Label, values?: Record<string, string | number>) => string;

export function sayIn(language: Language): Say {
  return (name, values = {}) =>
    (labels[name][language === "zh" ? 1 : 0] ?? name).replace(/\{(\w+)\}/g, (_, key) => `${values[key]}`);
}
