// The two forms in which FIGER and OntoNotes circulate. Each becomes a document whose words are joined by spaces.
import { z } from "zod";
import { fromCcks, isCcksRow } from "../documents/ccks.ts";
import { checkDocument } from "../documents/check.ts";
import type { Document } from "../documents/document.ts";
import { InputError } from "../errors.ts";
import { validate } from "../files/schema.ts";

const words = z.array(z.string());
const place = z.int().nonnegative();

const sentenceSchema = z.looseObject({
  tokens: words,
  mentions: z.array(z.looseObject({ start: place, end: place })),
});

const contextSchema = z.looseObject({
  left_context_token: words,
  mention_span: z.string().trim().min(1, "it is empty"),
  right_context_token: words,
});

/** `tokens`, and `mentions` with `labels`, whose `start` and exclusive `end` count tokens. */
function fromSentence(value: unknown): Document {
  const { tokens, mentions, ...fields } = validate(sentenceSchema, value);
  const starts = [0];
  for (const token of tokens) starts.push(starts.at(-1)! + token.length + 1);
  return {
    ...fields,
    text: tokens.join(" "),
    mentions: mentions.map(({ start, end, labels, ...rest }, i) => {
      if (end <= start) throw new InputError(`mentions[${i}]: expected an end after its start`);
      if (end > tokens.length)
        throw new InputError(`mentions[${i}]: it ends at token ${end}, and there are only ${tokens.length}`);
      return { start: starts[start], end: starts[end] - 1, types: labels, ...rest };
    }),
  };
}

/** One mention, between its context tokens, with its labels in `y_str`. */
function fromContext(value: unknown): Document {
  const {
    left_context_token: left,
    mention_span: name,
    right_context_token: right,
    y_str: types,
    ...fields
  } = validate(contextSchema, value);
  const start = [...left, ""].join(" ").length;
  return {
    ...fields,
    text: [...left, name, ...right].join(" "),
    mentions: [{ start, end: start + name.length, types }],
  };
}

/** Checks a JSON value in either of those forms, in ours, or as a CCKS row. */
export function fromAnyForm(value: unknown): Document {
  const has = (field: string): boolean => typeof value === "object" && value !== null && field in value;
  if (has("mention_span")) return checkDocument(fromContext(value), "indexes");
  if (has("tokens") && !has("text")) return checkDocument(fromSentence(value), "indexes");
  if (!isCcksRow(value)) return checkDocument(value, "codePoints");
  const { id, text, mentions } = fromCcks(value, undefined);
  return { id, text, mentions };
}
