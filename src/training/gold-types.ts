import type { Document, Mention } from "../documents/document.ts";
import { InputError, type Place } from "../errors.ts";
import type { KnowledgeBase } from "../kb/knowledge-base.ts";
import { typePath } from "../kb/types.ts";
import { labelFault } from "../typing/labels.ts";

/** Refuses a training document whose `types` are no paths. As in a KB, `Person` is `/Person`. */
export function checkTypes(document: Document, place?: Place): Document {
  for (const [i, { types }] of (document.mentions ?? []).entries()) {
    const paths = Array.isArray(types)
      ? types.map((type: unknown) => (typeof type === "string" ? typePath(type) : type))
      : types;
    const fault = labelFault(paths ?? []);
    if (fault) throw new InputError(`mentions[${i}]: ${fault}`, place);
  }
  return document;
}

/** A link has its entity's types. Failing those, a mention has the ones that it is labelled with. */
export function goldTypes(kb: KnowledgeBase, { entity, types }: Mention): string[] {
  const known = entity ? kb.entityById(entity)?.types : undefined;
  return known?.length ? known : ((types ?? []) as string[]).map(typePath);
}
