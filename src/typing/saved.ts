import { z } from "zod";
import type { Weights } from "../../models/typing/design.ts";
import { ABLATIONS, HEADS } from "../../models/typing/heads.ts";
import { quantise, restore } from "../../models/typing/quantise.ts";

/** Raise this when the network's sizes, its samples or the hashed features change. */
export const FORMAT = 1;

export const savedSchema = z.object({
  format: z.literal(FORMAT),
  encoder: z.object({ name: z.string(), graphKey: z.string() }),
  head: z.enum(HEADS),
  without: z.enum(ABLATIONS).optional(),
  types: z.array(z.tuple([z.string(), z.number().positive()])).min(1),
  contextWidth: z.int().positive(),
  moments: z.object({ means: z.array(z.number()), deviations: z.array(z.number().positive()) }),
  weights: z.record(z.string(), z.object({ scales: z.array(z.number()).min(1), bytes: z.string() })),
});

/** A typing model as JSON. It holds no text but the types' paths. */
export type SavedTypingModel = z.infer<typeof savedSchema>;

type SavedWeights = SavedTypingModel["weights"];

/** Short in JSON, and still finer than a byte. */
export const rounded = (value: number): number => Number(value.toPrecision(4));

export function saveWeights(weights: Weights): SavedWeights {
  return Object.fromEntries(
    Object.entries(weights).map(([name, matrix]) => {
      const { bytes, scales } = quantise(matrix);
      return [name, { scales: scales.map(rounded), bytes: Buffer.from(bytes.buffer).toString("base64") }];
    }),
  );
}

export function loadWeights(saved: SavedWeights): Weights {
  return Object.fromEntries(
    Object.entries(saved).map(([name, { scales, bytes }]) => [
      name,
      restore({ scales, bytes: new Int8Array(Buffer.from(bytes, "base64")) }),
    ]),
  );
}
