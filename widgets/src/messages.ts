import type { AnyModel } from "@anywidget/types";

interface Reply<T> {
  ticket: number;
  result: T;
  error?: string;
}

/** By a message, not a synced value: only those reach a kernel in the middle of a cell. */
export function post<T>(model: AnyModel, envelope: object): Promise<Reply<T>> {
  const ticket = Math.random();
  return new Promise((resolve) => {
    function receive(reply: Reply<T>): void {
      if (reply.ticket !== ticket) return;
      model.off("msg:custom", receive);
      resolve(reply);
    }
    model.on("msg:custom", receive);
    model.send({ ...envelope, ticket });
  });
}
