import { z } from "zod";
import { InputError } from "../errors.ts";
import { idSchema, validate } from "../files/schema.ts";
import { Offsets, type Span } from "../text/offsets.ts";
import type { Document, Mention } from "./document.ts";

const MAX_TEXT_LENGTH = 10_000_000;
export const MAX_MENTION_LENGTH = 1000;
const MAX_GIVEN_CANDIDATES = 10_000;

const offset = z.int().nonnegative();

const mentionSchema = z.object({
  start: offset,
  end: offset,
  text: z.string().nullish(),
  candidates: z.array(idSchema).max(MAX_GIVEN_CANDIDATES).nullish(),
  pin: idSchema.nullish(),
  entity: idSchema.nullish(),
});

const documentSchema = z.object({
  text: z.string().max(MAX_TEXT_LENGTH, `over the limit of ${MAX_TEXT_LENGTH} characters; split the document`),
  mentions: z.array(mentionSchema).nullish(),
});

function spanFault(text: string, { start, end, text: expected }: Mention): string | undefined {
  if (end <= start) return "expected an end after its start";
  if (end > text.length) return "it ends past the end of the text";
  if (end - start > MAX_MENTION_LENGTH) return `over the limit of ${MAX_MENTION_LENGTH} characters`;
  if (text.codePointAt(start - 1)! > 0xffff || text.codePointAt(end - 1)! > 0xffff)
    return "it splits a character in two";
  const found = text.slice(start, end);
  if (expected === undefined || expected === found) return undefined;
  return `expected ${JSON.stringify(expected)} at its offsets, found ${JSON.stringify(found)}`;
}

/** Checks a document from outside. JSON counts its offsets in code points; the result counts string indexes. */
export function checkDocument(value: unknown, unit: "codePoints" | "indexes"): Document {
  const { text, mentions } = validate(documentSchema, value);
  const document = value as Document;
  if (!mentions) {
    const { mentions: _, ...fields } = document;
    return fields;
  }
  const offsets = new Offsets(unit === "codePoints" ? text : "");
  const checked = mentions.map((fields, i): Mention => {
    const mention = {
      ...document.mentions![i],
      start: offsets.toIndex(fields.start),
      end: offsets.toIndex(fields.end),
      text: fields.text ?? undefined,
      entity: fields.entity,
      ...("candidates" in fields && { candidates: fields.candidates ?? undefined }),
      ...("pin" in fields && { pin: fields.pin ?? undefined }),
    };
    const fault = spanFault(text, mention);
    if (fault) throw new InputError(`mentions[${i}]: ${fault}`);
    return mention;
  });
  return { ...document, mentions: checked };
}

interface Spanned {
  text: string;
  mentions: Span[];
}

function converted<D extends Spanned>(document: D, to: "toCodePoint" | "toIndex"): D {
  const offsets = new Offsets(document.text);
  const mentions = document.mentions.map((mention) => ({
    ...mention,
    start: offsets[to](mention.start),
    end: offsets[to](mention.end),
  }));
  return { ...document, mentions };
}

/** A document with its offsets in code points, as JSON holds them. */
export const withCodePoints = <D extends Spanned>(document: D): D => converted(document, "toCodePoint");

/** The reverse. */
export const withIndexes = <D extends Spanned>(document: D): D => converted(document, "toIndex");
