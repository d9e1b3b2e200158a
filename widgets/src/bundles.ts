import type { AnyModel } from "@anywidget/types";

export interface Bundle {
  styles: string;
  mount(element: HTMLElement, model: AnyModel): Promise<() => void>;
}

const page = globalThis as { pathfinderBundles?: Map<string, Promise<Bundle>> };

export function addStyle(parent: HTMLElement, css: string): void {
  parent.appendChild(document.createElement("style")).textContent = css;
}

async function evaluate(model: AnyModel, id: string): Promise<Bundle> {
  const source = (await model.widget_manager.get_model(id)).get("source");
  const url = URL.createObjectURL(new Blob([source, ";export default bundle"], { type: "text/javascript" }));
  const bundle: Bundle = (await import(url)).default;
  URL.revokeObjectURL(url);
  addStyle(document.head, bundle.styles);
  return bundle;
}

/** The code that the widget `id` holds, evaluated once for the page. */
export function loadBundle<T extends Bundle>(model: AnyModel, id: string): Promise<T> {
  const bundles = (page.pathfinderBundles ??= new Map());
  if (!bundles.has(id)) bundles.set(id, evaluate(model, id));
  return bundles.get(id);
}
