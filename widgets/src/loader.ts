// anywidget sends a widget's code once for each instance. So every widget's code is this small
// loader, and the real code comes once, in a widget of its own.

import type { RenderProps } from "@anywidget/types";
import { addStyle, loadBundle } from "./bundles";

async function render({ model, el }: RenderProps): Promise<() => void> {
  const bundle = await loadBundle(model, model.get("_script"), model.get("_bundle"), el);
  const element = el.appendChild(document.createElement("div"));
  // Or JupyterLab would take Enter, the arrows and single letters as notebook commands.
  element.dataset.lmSuppressShortcuts = "true";
  const unmount = await bundle.mount(element, model);
  // The static form is a separate output, for readers without this widget.
  const twin = model.get("_twin");
  addStyle(el, `.jp-OutputArea-child:has(.${twin}),.${twin}{display:none!important}`);
  return unmount;
}

export default { render };
