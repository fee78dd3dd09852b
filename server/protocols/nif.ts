// The web service that GERBIL and ELEVANT call.
import { z } from "zod";
import { withCodePoints } from "../../src/documents/check.ts";
import { linkQuery } from "../api/schemas.ts";
import { acceptBodies } from "../bodies.ts";
import type { Routes } from "../routes.ts";
import { type Answer, type Context, readNif, writeNif } from "./nif-format.ts";
import { entityUri, nilUri } from "./uris.ts";

const TURTLE_TYPE = "application/x-turtle";

export const nifRoutes: Routes = async (app, { service }) => {
  acceptBodies(app, "*");
  const schema = {
    tags: ["NIF"],
    summary: "Link the phrases of a NIF document or, with none, the names found in it",
    consumes: [TURTLE_TYPE],
    produces: [TURTLE_TYPE],
    querystring: z.object({ profile: linkQuery.shape.profile, minScore: linkQuery.shape.minScore }),
    body: z.string("body: expected a NIF document in Turtle"),
  };
  app.post("/nif", { schema, config: { isWork: true } }, ({ body, query }, reply) =>
    service.visit(reply, async (visit) => {
      const answer = async (context: Context): Promise<Answer> => [
        context,
        withCodePoints(await visit.link(context.document, query)).mentions.map((mention) => {
          const entity = mention.entity === null ? undefined : visit.kb.entityById(mention.entity);
          return { ...mention, uri: entity ? entityUri(entity, service.settings.uriPrefix) : nilUri(mention.text) };
        }),
      ];
      const turtle = await writeNif(await visit.map(await readNif(body), ({ document }) => document.text, answer));
      reply.type(`${TURTLE_TYPE}; charset=utf-8`);
      return turtle;
    }),
  );
};
