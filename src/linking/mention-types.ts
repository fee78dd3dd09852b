import { nilTypeOf } from "../documents/ccks-types.ts";
import type { LinkedMention } from "../documents/document.ts";
import { typePath } from "../kb/types.ts";
import { byPosition } from "../text/offsets.ts";
import type { ContextTyper } from "./context-types.ts";

/**
 * Gives types to the NIL mentions that lack them and, with `isAll`, to the links too. A name that a document repeats is
 * read once.
 */
export async function fillTypes(
  typer: ContextTyper,
  text: string,
  mentions: LinkedMention[],
  isAll: boolean,
): Promise<void> {
  const keyOf = ({ text: name, entity }: LinkedMention): string => JSON.stringify([name, entity]);
  const wanting = mentions.filter(({ entity }) => isAll || entity === null).sort(byPosition);
  const sources = new Map<string, LinkedMention>();
  for (const mention of wanting) {
    const source = sources.get(keyOf(mention));
    if (!source || (source.types.length === 0 && mention.types.length > 0)) sources.set(keyOf(mention), mention);
  }
  const unread = [...sources.values()].filter(({ types }) => types.length === 0);
  for (const [i, types] of (await typer.typesOf(text, unread)).entries()) unread[i].types = types;
  for (const mention of wanting)
    if (mention.types.length === 0) mention.types = [...sources.get(keyOf(mention))!.types];
}

/** The package's Chinese model says `/人` for `/person`. */
export const inEnglish = (type: string): string =>
  /^\/\p{sc=Han}+$/u.test(type) ? `/${nilTypeOf([type]).toLowerCase()}` : type;

/** Every mention is under it. */
export const ROOT_TYPE = "/";

/** Keeps the mentions that are under one of some types, in any letter case. */
export function underTypes(mentions: LinkedMention[], types: string[]): LinkedMention[] {
  if (types.includes(ROOT_TYPE)) return mentions;
  const wanted = new Set(
    types.map((type) =>
      typePath(type)
        .replace(/(?<=.)\/$/, "")
        .toLowerCase(),
    ),
  );
  return mentions.filter((mention) =>
    mention.types.some((type) => wanted.has(typePath(type).toLowerCase()) || wanted.has(inEnglish(type))),
  );
}
