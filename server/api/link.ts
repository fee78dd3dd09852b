import { Readable } from "node:stream";
import { asWritten } from "../../src/documents/ccks.ts";
import type { Document } from "../../src/documents/document.ts";
import { documentOfJson, failureOf } from "../../src/documents/read.ts";
import { InputError } from "../../src/errors.ts";
import type { LinkOptions } from "../../src/linking/options.ts";
import { acceptBodies, JSON_TYPE, LINES_TYPE } from "../bodies.ts";
import { HttpError } from "../errors.ts";
import type { Routes } from "../routes.ts";
import { jsonPieces } from "./json-pieces.ts";
import { documentsBody, linkQuery, linkReply, replies } from "./schemas.ts";

/** The evidence, or more candidates than this, takes over a hundred times the room of its text. */
const [MAX_DETAILED_LENGTH, MAX_PLAIN_TOP_K] = [1_000_000, 10];
/** A longer reply is sent in its pieces, as joining them would hold the thread. */
const MAX_JOINED_LENGTH = 1 << 22;

/** A document of a batch. As in the library, a bare text will do. */
export function documentOf(value: unknown): Document {
  if (value instanceof InputError) throw value;
  return documentOfJson(typeof value === "string" ? { text: value } : value);
}

function textOf(value: unknown): string {
  const text = typeof value === "string" ? value : (value as Partial<Document> | null)?.text;
  return typeof text === "string" ? text : "";
}

const lengthOf = (texts: string[]): number => texts.reduce((sum, { length }) => sum + length, 0);

function checkRoom(values: unknown[], { explain, topK = 0 }: LinkOptions): void {
  if ((!explain && topK <= MAX_PLAIN_TOP_K) || lengthOf(values.map(textOf)) <= MAX_DETAILED_LENGTH) return;
  const field = explain ? "explain" : "topK";
  throw new HttpError(413, `${field}: so much detail is for up to ${MAX_DETAILED_LENGTH} characters a request`);
}

export const linkRoutes: Routes = async (app, { service }) => {
  acceptBodies(app, JSON_TYPE, LINES_TYPE);
  const schema = {
    tags: ["Linking"],
    summary: "Link a document, or a batch",
    description: "A batch is an array, or JSON Lines. Its reply has the same form, and an error for each bad document.",
    consumes: [JSON_TYPE, LINES_TYPE],
    querystring: linkQuery,
    body: documentsBody,
    response: replies(linkReply, "The documents, with their mentions linked"),
  };
  app.post("/api/link", { schema, config: { isWork: true } }, ({ body, query, headers }, reply) =>
    service.visit(reply, async (visit) => {
      if (typeof body !== "string" && (typeof body !== "object" || body === null))
        throw new InputError("body: expected a document, or an array of them");
      checkRoom([body].flat(), query);
      const isLines = headers["content-type"]!.toLowerCase().startsWith(LINES_TYPE);
      const link = async (value: unknown): Promise<object> => asWritten(await visit.link(documentOf(value), query));

      async function linkBatch(values: unknown[]): Promise<string[]> {
        const results = await visit.map(values, textOf, (value, i) =>
          link(value)
            .catch((error: unknown) => failureOf(error, { file: `document ${i + 1}` }, value).failure)
            .then(jsonPieces),
        );
        if (isLines) return results.flatMap((pieces) => [...pieces, "\n"]);
        return ["[", ...results.flatMap((pieces, i) => (i > 0 ? [",", ...pieces] : pieces)), "]"];
      }

      const pieces = await (Array.isArray(body) ? linkBatch(body) : link(body).then(jsonPieces));
      reply.type(`${isLines ? LINES_TYPE : JSON_TYPE}; charset=utf-8`);
      return lengthOf(pieces) > MAX_JOINED_LENGTH ? Readable.from(pieces) : pieces.join("");
    }),
  );
};
