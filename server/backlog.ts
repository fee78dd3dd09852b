// Bounds the work that the server holds, so that overload costs clients a quick retry, and the server no memory.
import { Transform } from "node:stream";
import type { FastifyInstance, FastifyRequest } from "fastify";
import { onceOver } from "./connections.ts";
import { HttpError } from "./errors.ts";

declare module "fastify" {
  interface FastifyContextConfig {
    /** Its requests count towards the backlog. */
    isWork?: boolean;
  }
}

const MIN_REQUEST_BYTES = 4096;
/** No request counts for more than this part of the limit, so that one long document shuts nobody out. */
const MAX_REQUEST_SHARE = 1 / 8;
/** A client that reads nothing of its reply for this long loses it. */
const STALLED_MS = 60_000;

export class Backlog {
  /** What the requests in hand count for. */
  bytes = 0;
  readonly #limit: number;
  readonly #held = new WeakMap<FastifyRequest, number>();

  constructor(limit: number) {
    this.#limit = limit;
  }

  guard(app: FastifyInstance): void {
    app.addHook("preParsing", async (request, _reply, body) => {
      if (!request.routeOptions.config.isWork) return body;
      const size = request.url.length + Number(request.headers["content-length"] ?? 0);
      const refusal = this.#hold(request, size);
      if (refusal) throw refusal;
      return request.headers["transfer-encoding"] ? body.pipe(this.#meter(request, size)) : body;
    });
    // Not when the client hangs up, as its work may go on.
    app.addHook("onSend", async (request, reply) => {
      if (!this.#held.has(request)) return;
      // The rest of a refused body is read past, so that the client gets to the reply.
      if (!request.raw.complete) request.raw.unpipe().resume();
      reply.raw.setTimeout(STALLED_MS);
      onceOver(reply, () => this.#release(request));
    });
  }

  /** Counts a body of unknown length as it arrives. */
  #meter(request: FastifyRequest, size: number): Transform {
    const meter = new Transform({
      transform: (chunk: Buffer, _encoding, done) => done(this.#hold(request, (size += chunk.length)), chunk),
    });
    request.raw.once("error", (error) => meter.destroy(error));
    return meter.on("error", () => {});
  }

  /** Gives the refusal, if there is no room for a request of this size. */
  #hold(request: FastifyRequest, size: number): HttpError | undefined {
    const cost = Math.min(Math.max(size, MIN_REQUEST_BYTES), this.#limit * MAX_REQUEST_SHARE);
    const bytes = this.bytes + cost - (this.#held.get(request) ?? 0);
    if (bytes > this.#limit) return new HttpError(503, "too much work is waiting; try again, or raise --backlog");
    this.bytes = bytes;
    this.#held.set(request, cost);
    return undefined;
  }

  #release(request: FastifyRequest): void {
    this.bytes -= this.#held.get(request) ?? 0;
    this.#held.delete(request);
  }
}
