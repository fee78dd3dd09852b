import { parse } from "node:querystring";
import type { FastifyInstance } from "fastify";
import { InputError, messageOf } from "../src/errors.ts";
import { parseJson } from "../src/files/json.ts";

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

const PARSERS = {
  [JSON_TYPE]: (text: string): unknown => jsonOf(text, "body"),
  [LINES_TYPE]: (text: string): unknown[] =>
    text.split("\n").flatMap((line, i) => (line.trim() ? [jsonOf(line, `body: line ${i + 1}`)] : [])),
  [FORM_TYPE]: (text: string): unknown => parse(text),
  "*": (text: string): string => text,
};

function textOf(bytes: Buffer): string {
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
    app.addContentTypeParser(type, { parseAs: "buffer" }, async (_: unknown, bytes: Buffer) =>
      PARSERS[type](textOf(bytes)),
    );
}
