// Answers one query of the reconciliation API, by linking a short text made of it.
import { z } from "zod";
import { MAX_MENTION_LENGTH } from "../../src/documents/check.ts";
import type { Document, LinkedMention, Mention } from "../../src/documents/document.ts";
import type { KbEntity, KnowledgeBase } from "../../src/kb/knowledge-base.ts";
import { typePath, withAncestors } from "../../src/kb/types.ts";
import { MAX_CANDIDATES } from "../../src/linking/candidates.ts";
import type { Visit } from "../version.ts";

const LIMIT = 5;
/** A client accepts a match without a look. */
const MATCH_SCORE = 0.9;
/** A longer value is prose, and no name. */
const MAX_NAME_LENGTH = 60;

const value = z.union([
  z.string(),
  z.number(),
  z.bigint(),
  z.boolean(),
  z.object({ id: z.string(), name: z.string().optional() }),
]);

export const querySchema = z
  .strictObject({
    query: z.string().optional(),
    type: z.union([z.string(), z.array(z.string())]).optional(),
    type_strict: z.enum(["any", "should", "all"]).optional(),
    limit: z.number().nonnegative().optional(),
    properties: z.array(z.object({ pid: z.string(), v: z.union([value, z.array(value)]) })).optional(),
  })
  .refine(({ query, properties }) => query !== undefined || properties?.length, "expected a query or properties");

export type Query = z.infer<typeof querySchema>;

export const typeOf = (id: string): { id: string; name: string } => ({ id, name: id.replace(/^\//, "") });

export const typesOf = ({ types }: KbEntity): object[] => withAncestors(types).map(typeOf);

/** The name, then its properties' values. Those that are names support it, and those that are entities are pinned. */
function documentOf(kb: KnowledgeBase, name: string, { properties = [] }: Query): Document {
  let text = name;
  const mentions: Mention[] = [{ start: 0, end: name.length }];
  for (const given of properties.flatMap(({ v }) => v)) {
    const entity = typeof given === "object" ? kb.entityById(given.id) : undefined;
    const words = (entity?.name ?? (typeof given === "object" ? (given.name ?? "") : String(given))).trim();
    if (!words) continue;
    text += `; ${words}`;
    if (words.length <= (entity ? MAX_MENTION_LENGTH : MAX_NAME_LENGTH) && typeof given !== "boolean")
      mentions.push({ start: text.length - words.length, end: text.length, pin: entity?.id });
  }
  return { text, mentions };
}

function hasTypes({ types }: KbEntity, wanted: string[], strictness: Query["type_strict"]): boolean {
  const own = new Set(withAncestors(types).map((type) => typePath(type).toLowerCase()));
  return wanted[strictness === "all" ? "every" : "some"]((type) => own.has(typePath(type).toLowerCase()));
}

async function linkName(visit: Visit, name: string, query: Query): Promise<LinkedMention | undefined> {
  const document = documentOf(visit.kb, name, query);
  const wanted = [query.type ?? []].flat().filter(Boolean);
  if (wanted.length > 0) {
    // Only the entities of the type compete, so that the scores are among them.
    const [{ ranking }] = (await visit.link(document, { topK: MAX_CANDIDATES })).mentions;
    const ids = ranking!.map(({ entity }) => entity);
    const fitting = ids.filter((id) => hasTypes(visit.kb.entityById(id)!, wanted, query.type_strict));
    if (fitting.length === 0) return undefined;
    if (fitting.length < ids.length) document.mentions![0].candidates = fitting;
  }
  const topK = Math.max(1, Math.min(MAX_CANDIDATES, Math.floor(query.limit ?? LIMIT)));
  return (await visit.link(document, { topK, explain: true })).mentions[0];
}

/** The candidates, the best first. */
export async function reconcile(visit: Visit, query: Query): Promise<object[]> {
  const name = query.query?.trim() ?? "";
  const mention = name && name.length <= MAX_MENTION_LENGTH ? await linkName(visit, name, query) : undefined;
  return (mention?.ranking ?? []).slice(0, query.limit).map(({ entity: id, score, signals }) => {
    const entity = visit.kb.entityById(id)!;
    return {
      id,
      name: entity.name,
      description: entity.description,
      type: typesOf(entity),
      score,
      match: id === mention!.entity && score >= MATCH_SCORE,
      features: Object.entries(signals!).map(([signal, value]) => ({ id: signal, value })),
    };
  });
}
