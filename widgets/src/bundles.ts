import type { AnyModel } from "@anywidget/types";
import { post } from "./messages";

export interface Bundle {
  styles: string;
  mount(element: HTMLElement, model: AnyModel): Promise<() => void>;
}

const page = globalThis as { pathfinderBundles?: Map<string, Promise<Bundle>> };

export function addStyle(parent: Node, css: string): void {
  parent.appendChild(document.createElement("style")).textContent = css;
}

async function evaluate(model: AnyModel, script: string, id: string): Promise<Bundle> {
  const source = id ? (await model.widget_manager.get_model(id)).get("source") : (await post(model, { script })).result;
  const url = URL.createObjectURL(new Blob([source, ";export default bundle"], { type: "text/javascript" }));
  const bundle: Bundle = (await import(url)).default;
  URL.revokeObjectURL(url);
  addStyle(document.head, bundle.styles);
  return bundle;
}

/** A script, evaluated once for the page. The widget `id` holds it, or else the kernel is asked. */
export async function loadBundle<T extends Bundle>(model: AnyModel, script: string, id: string, element: HTMLElement): Promise<T> {
  const bundles = (page.pathfinderBundles ??= new Map());
  const key = script + id;
  if (!bundles.has(key)) bundles.set(key, evaluate(model, script, id));
  const bundle: T = await bundles.get(key);
  // marimo draws in a shadow root, which the page's styles do not reach.
  if (element.getRootNode() instanceof ShadowRoot) addStyle(element, bundle.styles);
  return bundle;
}
