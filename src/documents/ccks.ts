// The documents of CCKS2019 and of CCKS2020 (DuEL), in and out.
import { z } from "zod";
import { InputError } from "../errors.ts";
import { stringifyJson } from "../files/json.ts";
import { idSchema, validate } from "../files/schema.ts";
import { typePath } from "../kb/types.ts";
import { nilTypeOf } from "./ccks-types.ts";
import { checkDocument, withCodePoints } from "./check.ts";
import type { Document, LinkedDocument, LinkedMention } from "./document.ts";
import { CCKS_FORMATS, type CcksFormat } from "./formats.ts";

/** The field that says how to write a document back. It is plain JSON, so that it crosses the queue. */
const MARK = "sixhop:ccks";

const rowSchema = z.object({
  text_id: idSchema,
  mention_data: z
    .array(
      z.looseObject({
        mention: z.string().min(1, "expected a mention, but it is empty"),
        offset: z.union(
          [
            z.int().nonnegative(),
            z
              .string()
              .trim()
              .regex(/^\d{1,9}$/)
              .transform(Number),
          ],
          {
            error: 'expected a whole number from 0, such as "12"',
          },
        ),
        kb_id: z.union([z.literal(""), idSchema], { error: "expected an id, NIL or NIL_Type" }).nullish(),
      }),
    )
    .nullish(),
});

type Row = Record<string, unknown>;

/** A row of CCKS2019's test file has no mentions, and nothing else to know it by. */
const isBare = (row: Row): boolean => Object.keys(row).sort().join() === "text,text_id";

export function isCcksRow(value: unknown): value is Row {
  if (typeof value !== "object" || value === null || "mentions" in value) return false;
  return "mention_data" in value || isBare(value as Row);
}

/** The format that the first NIL label in some JSON shows, if it has one. */
export function formatOfLabels(json: string): CcksFormat | undefined {
  const label = /"kb_id"\s*:\s*"\s*NIL(_|\s*")/i.exec(json);
  return label ? (label[1] === "_" ? "ccks2020" : "ccks2019") : undefined;
}

/** `NIL_Person| NIL_Work` is a NIL that may have either type. */
function goldOf(label: string): { entity?: string | null; types?: string[] } {
  const plain = label.normalize("NFKC").replace(/\s/g, "");
  if (!/^NIL(_|$)/i.test(plain)) return label ? { entity: label } : {};
  const types = plain.split("|").flatMap((one) => one.replace(/^NIL_?/i, "") || []);
  return { entity: null, ...(types.length > 0 && { types: types.map(typePath) }) };
}

function documentOf(value: unknown, format: CcksFormat | undefined): Document {
  const { text_id: id, mention_data: given } = validate(rowSchema, value);
  const mentions = given?.map(({ mention, offset, kb_id: label, ...own }) => ({
    ...own,
    start: offset,
    end: offset + Array.from(mention).length,
    text: mention,
    ...goldOf(label?.trim() ?? ""),
  }));
  // Only 2020's test file gives the mentions.
  const mark = format ?? (given ? "ccks2020" : "ccks2019");
  const row = value as Row;
  return checkDocument({ id, ...row, ...(given && { mention_data: [] }), mentions, [MARK]: mark }, "codePoints");
}

/** A row as a checked document. `isCertain` says that the user named the format. */
export function fromCcks(value: unknown, format: CcksFormat | undefined, isCertain = false): Document {
  try {
    const document = documentOf(value, format);
    return isCertain ? { ...document, mention_data: [] } : document;
  } catch (error) {
    const id = (value as Row | null)?.text_id;
    if (!(error instanceof InputError) || id === undefined) throw error;
    throw new InputError(`text_id ${stringifyJson(id)}: ${error.message.replace(/^mentions\[/, "mention_data[")}`);
  }
}

export const ccksFormatOf = (document: Document): CcksFormat | undefined =>
  CCKS_FORMATS.find((format) => format === document[MARK]);

/** The `kb_id` of an answer. */
export function labelOf({ entity, types }: LinkedMention, format: CcksFormat): string {
  return entity ?? (format === "ccks2019" ? "NIL" : `NIL_${nilTypeOf(types)}`);
}

/** A linked document as JSON holds it: in the format that it came in, with its offsets in code points. */
export function asWritten(linked: LinkedDocument): object {
  const [written, format] = [withCodePoints(linked), ccksFormatOf(linked)];
  if (!format) return written;
  const { id, mentions, [MARK]: _, ...row } = written;
  const answers = mentions.map((mention) => {
    const { start, end: _end, text, entity: _entity, name: _name, score, types: _types, ...rest } = mention;
    return {
      kb_id: labelOf(mention, format),
      mention: text,
      offset: String(start),
      ...(rest.ranking && { score }),
      ...rest,
    };
  });
  return {
    ...(id !== String(row.text_id) && { id }),
    ...row,
    // With nothing but an id and a text it may be anybody's document, whose reader expects these.
    ...(!("mention_data" in row) && { mentions }),
    mention_data: answers,
  };
}
