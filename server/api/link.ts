import { asWritten } from "../../src/documents/ccks.ts";
import type { Document } from "../../src/documents/document.ts";
import { documentOfJson, failureOf } from "../../src/documents/read.ts";
import { InputError } from "../../src/errors.ts";
import { stringifyJson } from "../../src/files/json.ts";
import { acceptBodies, JSON_TYPE, LINES_TYPE } from "../bodies.ts";
import type { Routes } from "../routes.ts";
import { documentsBody, linkQuery, linkReply, replies } from "./schemas.ts";

/** A document of a batch. As in the library, a bare text will do. */
export const documentOf = (value: unknown): Document =>
  documentOfJson(typeof value === "string" ? { text: value } : value);

const textOf = (value: unknown): string => {
  const text = typeof value === "string" ? value : (value as Partial<Document> | null)?.text;
  return typeof text === "string" ? text : "";
};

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
      const link = async (value: unknown): Promise<object> => asWritten(await visit.link(documentOf(value), query));
      if (body === undefined || body === null) throw new InputError("body: expected a document, or an array of them");
      if (!Array.isArray(body)) return link(body);
      // Each is written as it arrives, so that a large batch never holds the thread for long.
      const lines = await visit.map<unknown, string>(body, textOf, (value, i) =>
        link(value)
          .catch((error: unknown) => failureOf(error, { file: `document ${i + 1}` }, value).failure)
          .then(stringifyJson),
      );
      const isLines = headers["content-type"]!.toLowerCase().startsWith(LINES_TYPE);
      reply.type(`${isLines ? LINES_TYPE : JSON_TYPE}; charset=utf-8`);
      return isLines ? lines.map((line) => `${line}\n`).join("") : `[${lines.join(",")}]`;
    }),
  );
};
