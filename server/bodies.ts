import { parse } from "node:querystring";
import type { FastifyInstance, FastifyRequest } from "fastify";
import { InputError, messageOf } from "../src/errors.ts";
import { parseJson } from "../src/files/json.ts";
import { HttpError } from "./errors.ts";

export const JSON_TYPE = "application/json";
export const LINES_TYPE = "application/x-ndjson";
export const FORM_TYPE = "application/x-www-form-urlencoded";

const UTF8 = new TextDecoder("utf-8", { fatal: true });

export function jsonOf(text: string, field: string): unknown {
  try {
    return parseJson(text);
  } catch (error) {
    throw new InputError(`${field}: malformed JSON (${messageOf(error)})`);
  }
}

/** A malformed line gives its error, and so fails alone. */
function lineOf(line: string, number: number): unknown {
  try {
    return jsonOf(line, `line ${number}`);
  } catch (error) {
    return error;
  }
}

const PARSERS = {
  [JSON_TYPE]: (text: string): unknown => jsonOf(text, "body"),
  [LINES_TYPE]: (text: string): unknown[] =>
    text.split("\n").flatMap((line, i) => (line.trim() ? [lineOf(line, i + 1)] : [])),
  [FORM_TYPE]: (text: string): unknown => parse(text),
  "*": (text: string): string => text,
};

function textOf({ headers }: FastifyRequest, bytes: Buffer): string {
  if ((headers["content-encoding"] ?? "identity") !== "identity")
    throw new HttpError(415, "Content-Encoding: expected a body that is not compressed");
  try {
    return UTF8.decode(bytes);
  } catch {
    throw new InputError("body: expected UTF-8");
  }
}

/** Makes a plugin's routes take only these kinds of body. */
export function acceptBodies(app: FastifyInstance, ...types: (keyof typeof PARSERS)[]): void {
  app.removeAllContentTypeParsers();
  for (const type of types)
    app.addContentTypeParser(type, { parseAs: "buffer" }, async (request: FastifyRequest, bytes: Buffer) =>
      PARSERS[type](textOf(request, bytes)),
    );
}
