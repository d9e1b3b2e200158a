// anywidget sends a widget's code once for each instance. So every widget's code is this small
// loader, and the real code comes once, in a widget of its own.

import type { AnyModel, RenderProps } from "@anywidget/types";

interface Bundle {
  styles: string;
  mount(element: HTMLElement, model: AnyModel): Promise<() => void>;
}

const page = globalThis as { pathfinderBundles?: Map<string, Promise<Bundle>> };

async function load(model: AnyModel, id: string): Promise<Bundle> {
  const source = (await model.widget_manager.get_model(id)).get("source");
  const blob = new Blob([source, ";export default bundle"], { type: "text/javascript" });
  const url = URL.createObjectURL(blob);
  const bundle: Bundle = (await import(url)).default;
  URL.revokeObjectURL(url);
  addStyle(document.head, bundle.styles);
  return bundle;
}

function addStyle(parent: HTMLElement, css: string): void {
  parent.appendChild(document.createElement("style")).textContent = css;
}

async function render({ model, el }: RenderProps): Promise<() => void> {
  const bundles = (page.pathfinderBundles ??= new Map());
  const id = model.get("_bundle");
  if (!bundles.has(id)) bundles.set(id, load(model, id));
  const bundle: Bundle = await bundles.get(id);
  const unmount = await bundle.mount(el.appendChild(document.createElement("div")), model);
  // The static form is a separate output, for readers without this widget.
  addStyle(el, `.jp-OutputArea-child:has(.${model.get("_twin")}),.${model.get("_twin")}{display:none!important}`);
  return unmount;
}

export default { render };
