import type { Document, Mention } from "../documents/document.ts";
import { InputError, type Place } from "../errors.ts";
import { stringifyJson } from "../files/json.ts";
import { withAncestors } from "../kb/types.ts";
import type { Span } from "../text/offsets.ts";

const MAX_PATH_LENGTH = 200;
const MAX_LABELS = 100;
/** No step is empty, or starts or ends with a space. */
const PATH = /^(\/[^/\s]([^/\p{Cc}]*[^/\s])?)+$/u;

/** A text with its labelled mentions, whose types include their ancestors. */
export interface Labelled {
  text: string;
  mentions: (Span & { types: string[] })[];
  /** How many other mentions it had. */
  unlabelled: number;
}

export function mentionsOf({ mentions }: Document, place?: Place): Mention[] {
  if (mentions) return mentions;
  throw new InputError('expected "mentions" to type; `sixhop link` finds them, and its output may be piped in', place);
}

export function labelFault(labels: unknown): string | undefined {
  if (!Array.isArray(labels)) return `expected a list of types, such as ["/person/artist"]`;
  if (labels.length > MAX_LABELS) return `over the limit of ${MAX_LABELS} types`;
  for (const label of labels as unknown[]) {
    if (typeof label === "string" && label.length > MAX_PATH_LENGTH)
      return `a type is over the limit of ${MAX_PATH_LENGTH} characters`;
    if (typeof label !== "string" || !PATH.test(label))
      return `expected as a type a path such as "/person/artist", found ${stringifyJson(label).slice(0, MAX_PATH_LENGTH)}`;
  }
  return undefined;
}

/** Checks a document's gold types. */
export function labelsOf(document: Document, place?: Place): Labelled {
  const given = mentionsOf(document, place);
  const mentions = given.flatMap(({ start, end, types }, i) => {
    const fault = labelFault(types ?? []);
    if (fault) throw new InputError(`mentions[${i}]: ${fault}`, place);
    const paths = withAncestors((types ?? []) as string[]);
    return paths.length > 0 ? { start, end, types: paths } : [];
  });
  return { text: document.text, mentions, unlabelled: given.length - mentions.length };
}
