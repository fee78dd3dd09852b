// The REST API of DBpedia Spotlight. Every value in its replies is a string.
import { z } from "zod";
import { withCodePoints } from "../../src/documents/check.ts";
import type { LinkedMention } from "../../src/documents/document.ts";
import type { KbEntity } from "../../src/kb/knowledge-base.ts";
import { inEnglish, ROOT_TYPE } from "../../src/linking/mention-types.ts";
import { numeric } from "../api/schemas.ts";
import { acceptBodies, FORM_TYPE } from "../bodies.ts";
import type { Routes } from "../routes.ts";
import type { Visit } from "../version.ts";
import { entityUri } from "./uris.ts";

const refused = (reason: string): z.ZodType => z.literal("", reason).optional().describe("Not supported.");

const parameters = z.object({
  url: refused("no page is fetched; send its text"),
  sparql: refused("it is not supported; filter by types"),
  text: z.string().regex(/\S/, "expected some text"),
  confidence: numeric(z.number().min(0).max(1)).default(0.5).describe("The lowest score."),
  support: numeric(z.number()).default(0).describe("The lowest popularity."),
  types: z.string().default("").describe("With commas between them, such as DBpedia:Person,/location/city."),
  policy: z.enum(["whitelist", "blacklist"]).default("whitelist"),
});

type Parameters = z.infer<typeof parameters>;

interface Resource {
  mention: LinkedMention;
  entity: KbEntity;
}

const DBPEDIA_CLASSES = new Map([
  ["place", "location"],
  ["organisation", "organization"],
]);

/** `DBpedia:Place` and `/location` both give `location`. */
function classOf(name: string): string {
  const plain = name.split(/[:/#]/).at(-1)!.toLowerCase().replace(/[\s_]/g, "");
  return DBPEDIA_CLASSES.get(plain) ?? plain;
}

/** A path names a type. A class such as `DBpedia:Place` names every type whose last step it is. */
const wantedOf = (types: string): Set<string> =>
  new Set(
    types
      .split(",")
      .flatMap((type) => type.trim() || [])
      .map((type) => (type.startsWith("/") ? type.toLowerCase() : classOf(type))),
  );

const isAmong = (types: string[], wanted: Set<string>): boolean =>
  [...types, ...types.map(inEnglish)].some((type) => wanted.has(type.toLowerCase()) || wanted.has(classOf(type)));

async function resourcesOf(
  visit: Visit,
  { text, confidence, support, types, policy }: Parameters,
): Promise<Resource[]> {
  const wanted = wantedOf(types);
  const linked = await visit.link({ text }, { topK: 2, types: wanted.size > 0 ? [ROOT_TYPE] : undefined });
  const isWanted = ({ types: own }: LinkedMention): boolean =>
    wanted.size === 0 || isAmong(own, wanted) === (policy === "whitelist");
  return withCodePoints(linked)
    .mentions.filter((mention) => mention.entity !== null && mention.score >= confidence && isWanted(mention))
    .map((mention) => ({ mention, entity: visit.kb.entityById(mention.entity!)! }))
    .filter(({ entity }) => entity.popularity >= support);
}

function sharedFields({ mention: { ranking, score, types }, entity }: Resource): Record<string, string> {
  return {
    "@support": String(Math.round(entity.popularity)),
    "@types": types.join(","),
    "@percentageOfSecondRank": String(Number(((ranking![1]?.score ?? 0) / score || 0).toFixed(4))),
  };
}

const surfaceForm = ({ text, start }: LinkedMention): object => ({ "@name": text, "@offset": String(start) });

const annotation = (text: string, forms: object[]): object => ({
  annotation: { "@text": text, ...(forms.length > 0 && { surfaceForm: forms }) },
});

async function annotate(visit: Visit, given: Parameters, uriPrefix: string | undefined): Promise<object> {
  const resources = (await resourcesOf(visit, given)).map((resource) => ({
    "@URI": entityUri(resource.entity, uriPrefix),
    "@surfaceForm": resource.mention.text,
    "@offset": String(resource.mention.start),
    "@similarityScore": String(resource.mention.score),
    ...sharedFields(resource),
  }));
  return {
    "@text": given.text,
    "@confidence": String(given.confidence),
    "@support": String(given.support),
    "@types": given.types,
    "@sparql": "",
    "@policy": given.policy,
    ...(resources.length > 0 && { Resources: resources }),
  };
}

async function spot(visit: Visit, { text }: Parameters): Promise<object> {
  return annotation(text, withCodePoints(await visit.link({ text }, {})).mentions.map(surfaceForm));
}

async function candidates(visit: Visit, given: Parameters): Promise<object> {
  const forms = (await resourcesOf(visit, given)).map((resource) => {
    const { mention, entity } = resource;
    const prior = visit.entities.named(mention.text).find((other) => other.entity.id === entity.id)?.prior ?? 0;
    return {
      ...surfaceForm(mention),
      resource: {
        "@label": entity.name,
        "@uri": entity.id,
        "@contextualScore": String(mention.score),
        "@priorScore": String(Number(prior.toFixed(4))),
        "@finalScore": String(mention.score),
        ...sharedFields(resource),
      },
    };
  });
  return annotation(given.text, forms);
}

const ROUTES = [
  ["annotate", "The linked names of a text", annotate],
  ["spot", "The names of a text", spot],
  ["candidates", "Each linked name, with its entity's scores", candidates],
] as const;

export const spotlightRoutes: Routes = async (app, { service }) => {
  acceptBodies(app, FORM_TYPE);
  const config = { isWork: true };
  for (const [name, summary, answer] of ROUTES) {
    const [url, schema] = [`/rest/${name}`, { tags: ["Spotlight"], summary }];
    app.get(url, { config, schema: { ...schema, querystring: parameters } }, ({ query }, reply) =>
      service.visit(reply, (visit) => answer(visit, query, service.settings.uriPrefix)),
    );
    app.post(
      url,
      {
        config,
        schema: { ...schema, consumes: [FORM_TYPE], body: parameters },
        // Some clients post the text, and put the rest in the URL.
        preValidation: async (request) => Object.assign(request, { body: { ...request.query!, ...request.body } }),
      },
      ({ body }, reply) => service.visit(reply, (visit) => answer(visit, body, service.settings.uriPrefix)),
    );
  }
};
