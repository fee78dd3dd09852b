import type { FastifyError, FastifyReply, FastifyRequest } from "fastify";
import { ModelError } from "../models/error.ts";
import { InputError, KbError, ServerError, withoutPasswords } from "../src/errors.ts";

/** A refusal with a status of its own. */
export class HttpError extends Error {
  readonly statusCode: number;

  constructor(statusCode: number, message: string) {
    super(message);
    this.statusCode = statusCode;
  }
}

/** Each check begins its message with the field that it faults, such as `mentions[0].start: `. */
export const FIELD = /^[\w.[\]-]+(?=: )|(?<=^Unrecognized keys?: ")[^"]+/;

function statusOf(error: FastifyError): number {
  if (error instanceof InputError) return 400;
  if (error instanceof ServerError || error instanceof KbError || error instanceof ModelError) return 503;
  return error.statusCode ?? 500;
}

function reasonOf({ code, message }: FastifyError, request: FastifyRequest): string {
  if (code === "FST_ERR_CTP_BODY_TOO_LARGE")
    return `body: over the limit of ${request.routeOptions.bodyLimit} bytes; send less at once, or raise --max-body`;
  if (code === "FST_ERR_CTP_INVALID_MEDIA_TYPE")
    return `body: expected the Content-Type ${request.routeOptions.schema?.consumes?.join(" or ") ?? "application/json"}`;
  return withoutPasswords(message);
}

/** Answers every failure as `{ error, field }`. */
export function sendError(error: FastifyError, request: FastifyRequest, reply: FastifyReply): void {
  const status = statusOf(error);
  if (status === 500) request.log.error({ err: error, route: request.routeOptions.url }, "a request failed");
  if (status === 503) reply.header("retry-after", 1);
  // A client that is cut off while it sends a large body never reads why.
  if (status === 413) reply.removeHeader("connection");
  const reason = status === 500 ? "the server failed; its log says why" : reasonOf(error, request);
  void reply
    .code(status)
    .type("application/json")
    .send(JSON.stringify({ error: reason, field: FIELD.exec(reason)?.[0] }));
}
