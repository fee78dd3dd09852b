// What the JSON API takes and gives. The documents themselves are checked where those of files are.
import { z } from "zod";
import { optionsSchema } from "../../src/linking/options.ts";

const NUMBER = /^\s*-?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?\s*$/i;

/** A number in a query string or a form. */
export const numeric = <T extends z.ZodType>(schema: T): z.ZodType<z.output<T>> =>
  z.preprocess((value) => (typeof value === "string" && NUMBER.test(value) ? Number(value) : value), schema);

/** Values with commas between them, in one parameter or several. */
export const listed = <T extends z.ZodType>(schema: T): z.ZodType<z.output<T>> =>
  z.preprocess(
    (value) => ([value].flat() as unknown[]).flatMap((one) => String(one).split(",")).map((one) => one.trim()),
    schema,
  );

const SWITCHES = new Map<unknown, boolean>([
  ...["", "true", "1"].map((on) => [on, true] as const),
  ...["false", "0"].map((off) => [off, false] as const),
]);

const flag = z.preprocess((value) => SWITCHES.get(String(value).toLowerCase()) ?? value, z.boolean()).optional();

const { profile, minScore, types, topK } = optionsSchema.shape;

export const linkQuery = z.strictObject({
  profile: profile.describe("How to link. The default is the server's."),
  detect: flag.describe("Find the mentions even where a document gives them."),
  minScore: numeric(minScore.unwrap()).optional().describe("Make NIL of every link that scores less."),
  types: listed(types.unwrap()).optional().describe("Keep only the mentions under these types, such as /person."),
  topK: numeric(topK.unwrap()).optional().describe("List each mention's best candidates."),
  explain: flag.describe("Give every signal, and the paths behind each link."),
});

const span = { start: z.int().nonnegative(), end: z.int().nonnegative() };

const document = z.looseObject({
  text: z.string(),
  mentions: z
    .array(
      z.looseObject({
        ...span,
        candidates: z.array(z.string()).optional().describe("Ids to choose from."),
        pin: z.string().optional().describe("An id that fixes the link."),
      }),
    )
    .optional()
    .describe("Without them, they are found."),
});

/** Takes any value, and describes it as the schema does. */
const describedAs = (schema: z.ZodType, example: unknown): z.ZodUnknown => {
  const { $schema: _, ...description } = z.toJSONSchema(schema);
  return z.unknown().meta({ ...description, examples: [example] });
};

const EXAMPLE = { id: "d1", text: "Mercury sang with Queen at Wembley." };

export const documentsBody = describedAs(z.union([document, z.array(document)]), EXAMPLE);

const linkedDocument = z.looseObject({
  text: z.string(),
  mentions: z.array(
    z.looseObject({
      ...span,
      text: z.string(),
      entity: z.string().nullable().describe("Null for NIL."),
      name: z.string().nullable(),
      score: z.number().describe("The probability that this answer is right."),
      types: z.array(z.string()),
      ranking: z.array(z.looseObject({ entity: z.string(), name: z.string(), score: z.number() })).optional(),
      support: z.array(z.looseObject({ entity: z.string(), mention: z.string(), share: z.number() })).optional(),
    }),
  ),
});

const failedDocument = z.object({ id: z.unknown().optional(), error: z.string() });

export const linkReply = z.union([linkedDocument, z.array(z.union([linkedDocument, failedDocument]))]);

export const entityReply = z.looseObject({
  id: z.string(),
  name: z.string(),
  description: z.string(),
  types: z.array(z.string()),
  popularity: z.number(),
  url: z.string().nullable(),
});

const errorReply = z.object({ error: z.string(), field: z.string().optional() }).describe("Why it was refused");

/** The replies of a route. They describe it, and their types do not bind its handler. */
export const replies = (ok: z.ZodType, description: string): Record<string, z.ZodType> => ({
  200: ok.describe(description),
  default: errorReply,
});
