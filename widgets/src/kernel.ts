import type { AnyModel } from "@anywidget/types";
import { useEffect, useState } from "preact/hooks";
import { type Language, sayIn } from "./labels";
import { post } from "./messages";

/** The kernel was restarted or shut down. The message says what to run again. */
export class KernelGone extends Error {}

/** Rejects with a message for the reader, in their language. */
export async function request<T = null>(model: AnyModel, message: object, language: Language = model.get("_spoken")): Promise<T> {
  const reply = await post<T>(model, { request: message, language }).catch(() => {
    throw new KernelGone(sayIn(language)(model.get("_panel") ? "kernel_gone_dock" : "kernel_gone"));
  });
  if (reply.error !== undefined) throw new Error(reply.error);
  return reply.result;
}

/** Renders again whenever the kernel changes the model. */
export function useChanges(model: AnyModel): void {
  const [, setCount] = useState(0);
  useEffect(() => {
    const update = () => setCount((count) => count + 1);
    model.on("change", update);
    update();
    return () => model.off("change", update);
  }, [model]);
}
