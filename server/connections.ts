import type { FastifyInstance, FastifyReply } from "fastify";
import { HttpError } from "./errors.ts";

/** Acts once a reply is sent or its client has gone. One that waits behind another on its socket never closes by itself. */
export function onceOver({ raw, request }: FastifyReply, act: () => void): void {
  const { socket } = request.raw;
  if (raw.closed || socket.destroyed) return act();
  const over = (): void => {
    raw.off("close", over);
    socket.off("close", over);
    act();
  };
  raw.on("close", over);
  socket.setMaxListeners(0).on("close", over);
}

/** Gives the way to stop: it refuses new requests, and resolves when those in hand are answered. */
export function drainable(app: FastifyInstance): () => Promise<void> {
  let inHand = 0;
  let onDrained: (() => void) | undefined;
  app.addHook("onRequest", async (_, reply) => {
    if (onDrained) {
      reply.header("connection", "close");
      throw new HttpError(503, "the server is stopping");
    }
    inHand++;
    onceOver(reply, () => --inHand === 0 && onDrained?.());
  });
  return () =>
    new Promise((resolve) => {
      onDrained = resolve;
      if (inHand === 0) resolve();
    });
}
