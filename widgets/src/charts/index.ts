import type { AnyModel } from "@anywidget/types";
import common from "../common.css";
import own from "./chart.css";
import { show } from "./figure";

export { toSvg } from "./picture";
export { show };
export const styles = common + own;

export async function mount(element: HTMLElement, model: AnyModel): Promise<() => void> {
  return show(element, model.get("_drawing"));
}
