import type { AnyModel } from "@anywidget/types";
import { useEffect, useState } from "preact/hooks";

interface Reply<T> {
  ticket: number;
  result: T;
  error?: string;
}

/** By a message, not a synced value: only those reach a kernel in the middle of a cell. */
export function request<T = null>(model: AnyModel, message: object): Promise<T> {
  const ticket = Math.random();
  return new Promise((resolve, reject) => {
    const receive = (reply: Reply<T>) => {
      if (reply.ticket !== ticket) return;
      model.off("msg:custom", receive);
      if (reply.error === undefined) resolve(reply.result);
      else reject(new Error(reply.error));
    };
    model.on("msg:custom", receive);
    model.send({ ...message, ticket });
  });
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
