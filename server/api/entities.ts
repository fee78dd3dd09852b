import { z } from "zod";
import { MAX_MENTION_LENGTH } from "../../src/documents/check.ts";
import type { KbEntity, KnowledgeBase } from "../../src/kb/knowledge-base.ts";
import { fieldsOf, unknownName } from "../../src/linking/directory.ts";
import { HttpError } from "../errors.ts";
import type { Routes } from "../routes.ts";
import { entityReply, numeric, replies } from "./schemas.ts";

const tags = ["Entities"];
const text = z.string().min(1);
const entitiesReply = z.object({ entities: z.array(entityReply) });
const path = z.array(z.string()).nullable();

export const nameParameter = z.string().max(MAX_MENTION_LENGTH);

export function entityWithId(kb: KnowledgeBase, id: string): KbEntity {
  const entity = kb.entityById(id);
  if (!entity) throw new HttpError(404, `id: no entity has the id ${JSON.stringify(id)}`);
  return entity;
}

export const entityRoutes: Routes = async (app, { service }) => {
  app.get("/api/info", { schema: { tags, summary: "The KB's version, language, encoder and counts" } }, (_, reply) =>
    service.visit(reply, ({ kb, profiles }) => {
      const { version, language, encoder, counts, origin } = kb.manifest;
      const { profile } = service.settings;
      return { version, language, encoder, counts, neo4jName: origin?.name, profile, profiles };
    }),
  );

  const entity = {
    tags,
    summary: "An entity, by its id",
    querystring: z.strictObject({ id: text }),
    response: replies(entityReply, "The entity"),
  };
  app.get("/api/entity", { schema: entity }, ({ query }, reply) =>
    service.visit(reply, ({ kb }) => fieldsOf(entityWithId(kb, query.id))),
  );

  const lookup = {
    tags,
    summary: "The entities that a name or id may refer to",
    querystring: z.strictObject({ name: text.max(2 * MAX_MENTION_LENGTH) }),
    response: replies(entitiesReply, "The likeliest first, each with its prior, count and occurrences"),
  };
  app.get("/api/lookup", { schema: lookup }, ({ query }, reply) =>
    service.visit(reply, ({ entities }) => ({ entities: entities.lookup(query.name) })),
  );

  const search = {
    tags,
    summary: "Entities by the start of a name, a part of it or a misspelling",
    querystring: z.strictObject({ q: nameParameter, limit: numeric(z.int().min(1).max(100)).default(10) }),
    response: replies(entitiesReply, "The best first"),
  };
  app.get("/api/search", { schema: search }, ({ query: { q, limit } }, reply) =>
    service.visit(reply, ({ entities }) => ({ entities: entities.search(q).slice(0, limit).map(fieldsOf) })),
  );

  const paths = {
    tags,
    summary: "The shortest hyperlink path each way between two entities, by id or name",
    querystring: z.strictObject({ from: lookup.querystring.shape.name, to: lookup.querystring.shape.name }),
    response: replies(
      z.object({ from: z.string(), to: z.string(), forward: path, backward: path }),
      "The ids along each path; null where there is none within 6 links",
    ),
  };
  app.get("/api/path", { schema: paths }, ({ query }, reply) =>
    service.visit(reply, ({ entities }) => {
      const [from, to] = (["from", "to"] as const).map((field) => {
        const found = entities.find(query[field]);
        if (!found) throw new HttpError(404, `${field}: ${unknownName(query[field])}`);
        return found;
      });
      return entities.paths(from, to);
    }),
  );
};
