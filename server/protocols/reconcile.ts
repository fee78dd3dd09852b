// The reconciliation API 0.2, which OpenRefine calls.
import { escapeUTF8 } from "entities";
import type { FastifyReply, FastifyRequest } from "fastify";
import { z } from "zod";
import { InputError } from "../../src/errors.ts";
import { validate } from "../../src/files/schema.ts";
import type { KbEntity } from "../../src/kb/knowledge-base.ts";
import { allowedOrigins, ownOrigin } from "../access.ts";
import { entityWithId, nameParameter } from "../api/entities.ts";
import { numeric } from "../api/schemas.ts";
import { acceptBodies, FORM_TYPE, jsonOf } from "../bodies.ts";
import type { Routes } from "../routes.ts";
import type { Settings } from "../settings.ts";
import type { Visit } from "../version.ts";
import { querySchema, reconcile, typeOf, typesOf } from "./reconcile-query.ts";
import { identifierSpace, TYPE_SPACE, WEB_URL } from "./uris.ts";

const SUGGESTIONS = 10;
const tags = ["Reconciliation"];
const form = z.object({
  queries: z.string().optional().describe('A batch in JSON, such as {"q0":{"query":"Paris"}}.'),
  extend: z.never("data extension is not offered").optional(),
});
const batchSchema = z.object({ queries: z.record(z.string(), querySchema) });
const byId = z.object({ id: z.string() });

function manifestOf(request: FastifyRequest, settings: Settings): object {
  const url = `${ownOrigin(request, settings)}/reconcile`;
  return {
    versions: ["0.2"],
    name: "sixhop",
    identifierSpace: identifierSpace(settings.uriPrefix),
    schemaSpace: TYPE_SPACE,
    defaultTypes: [],
    view: { url: `${url}/view?id={{id}}` },
    preview: { url: `${url}/preview?id={{id}}`, width: 400, height: 140 },
    suggest: {
      entity: { service_url: url, service_path: "/suggest/entity", flyout_service_path: "/flyout?id=${id}" },
      type: { service_url: url, service_path: "/suggest/type" },
      property: { service_url: url, service_path: "/suggest/property" },
    },
  };
}

async function answerBatch(visit: Visit, json: string): Promise<object> {
  const { queries } = validate(batchSchema, { queries: jsonOf(json, "queries") });
  const results = await visit.map(
    Object.entries(queries),
    ([, { query = "" }]) => query,
    async ([key, query]) => [key, { result: await reconcile(visit, query) }] as const,
  );
  return Object.fromEntries(results);
}

function cardOf({ id, name, description, types }: KbEntity): string {
  const [title, about, text] = [name, [id, ...types].join(" · "), description].map(escapeUTF8);
  return `<div style="font:13px/1.4 system-ui,sans-serif"><b>${title}</b><br><small>${about}</small><p style="margin:4px 0">${text}</p></div>`;
}

export const reconcileRoutes: Routes = async (app, { service }) => {
  const { settings } = service;
  acceptBodies(app, FORM_TYPE);

  function answer(request: FastifyRequest, reply: FastifyReply, queries: string | undefined): Promise<object> | object {
    if (queries !== undefined) return service.visit(reply, (visit) => answerBatch(visit, queries));
    if (request.method === "POST") throw new InputError("queries: expected a batch of queries, but it is missing");
    return manifestOf(request, settings);
  }

  function sendCard(request: FastifyRequest, reply: FastifyReply, entity: KbEntity): FastifyReply {
    const framers = allowedOrigins(request, settings).join(" ");
    return reply
      .header("content-security-policy", `default-src 'none'; style-src 'unsafe-inline'; frame-ancestors ${framers}`)
      .type("text/html; charset=utf-8")
      .send(`<!doctype html><title>${escapeUTF8(entity.name)}</title>${cardOf(entity)}`);
  }

  const entityOf = (reply: FastifyReply, id: string): Promise<KbEntity> =>
    service.visit(reply, ({ kb }) => entityWithId(kb, id));

  const config = { isWork: true };
  const manifest = { tags, summary: "The service's manifest, or with queries their candidates", querystring: form };
  app.get("/reconcile", { config, schema: manifest }, (request, reply) =>
    answer(request, reply, request.query.queries),
  );

  const batch = { tags, summary: "The candidates of a batch of queries", consumes: [FORM_TYPE], body: form };
  app.post("/reconcile", { config, schema: batch }, (request, reply) => answer(request, reply, request.body.queries));

  const suggest = {
    tags,
    summary: "Entities for a name that is being typed",
    querystring: z.object({ prefix: nameParameter, cursor: numeric(z.int().nonnegative()).default(0) }),
  };
  app.get("/reconcile/suggest/entity", { schema: suggest }, ({ query: { prefix, cursor } }, reply) =>
    service.visit(reply, ({ entities }) => ({
      result: entities
        .search(prefix)
        .slice(cursor, cursor + SUGGESTIONS)
        .map((entity) => ({
          id: entity.id,
          name: entity.name,
          description: entity.description,
          notable: typesOf(entity),
        })),
    })),
  );

  const types = { ...suggest, summary: "Types whose path holds a text" };
  app.get("/reconcile/suggest/type", { schema: types }, ({ query: { prefix, cursor } }, reply) =>
    service.visit(reply, ({ entities }) => {
      const known = entities.commonTypes().filter((type) => type.toLowerCase().includes(prefix.trim().toLowerCase()));
      // A rare type can still be given by its path.
      const found = known.length === 0 && prefix.startsWith("/") ? [prefix] : known;
      return { result: found.slice(cursor, cursor + SUGGESTIONS).map(typeOf) };
    }),
  );

  // OpenRefine sends a column only under a property that was suggested.
  const properties = { ...suggest, summary: "The text itself, as every property is context" };
  app.get("/reconcile/suggest/property", { schema: properties }, ({ query: { prefix, cursor } }) => ({
    result: [{ id: prefix, name: prefix, description: "Read as context." }].slice(prefix ? cursor : 1),
  }));

  const about = (summary: string): { tags: string[]; summary: string; querystring: typeof byId } => ({
    tags,
    summary,
    querystring: byId,
  });
  app.get("/reconcile/flyout", { schema: about("A suggested entity's card") }, async ({ query: { id } }, reply) => ({
    id,
    html: cardOf(await entityOf(reply, id)),
  }));
  app.get("/reconcile/preview", { schema: about("An entity's card, as a page") }, async (request, reply) =>
    sendCard(request, reply, await entityOf(reply, request.query.id)),
  );
  app.get("/reconcile/view", { schema: about("An entity's own page, else its card") }, async (request, reply) => {
    const entity = await entityOf(reply, request.query.id);
    const url = WEB_URL.test(entity.url ?? "") && URL.parse(entity.url!);
    return url ? reply.redirect(url.href) : sendCard(request, reply, entity);
  });
};
