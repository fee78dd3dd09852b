import type { Described } from "../../../models/cross/cross-encoder.ts";
import { type Fusion, fuserOf } from "../../../models/cross/fusion.ts";
import { sharesOf } from "../../../models/cross/heads.ts";
import { dot, normalised } from "../../../models/vectors.ts";
import type { Mention } from "../../documents/document.ts";
import type { Ranking } from "../ranking.ts";
import { descriptionOf, type Option } from "./options.ts";
import { type Measured, type Reader, type ReaderSettings, type Reading, rankingOf } from "./reader.ts";

/** The paper's n: so many of the best matches go on, and NIL with them. */
const FINALISTS = 5;

/** The fusion's inputs, in their order. */
export const FUSED = ["match", "cooccurrence", "type"] as const;

export interface Mixture {
  fusion: Fusion;
  /** The paper's a: the fusion's part of a score, where popularity has the rest. */
  fusionShare: number;
}

export interface MffSettings extends ReaderSettings, Mixture {
  /** The mean of some entities' vectors. With it left in, all cosines are near 1. */
  centre: number[];
}

export const describe = ({ encoder, kb }: Reader, option: Option): Promise<Described> =>
  encoder.describe(descriptionOf(option, kb.manifest.language));

export const finalistsOf = ({ options }: Reading): Measured[] => options.slice(0, FINALISTS + 1);

export const fusedRows = (reading: Reading): number[][] =>
  finalistsOf(reading).map(({ signals }) => FUSED.map((name) => signals[name] ?? 0));

/** A finalist scores its best cosine with the previous mention's, plus the same with the next one's. */
async function addCooccurrence(reader: Reader, readings: Reading[], centre: number[]): Promise<void> {
  const ordered = readings.toSorted((a, b) => a.start - b.start);
  async function vectorsOf(reading: Reading | undefined): Promise<Map<Measured, Float32Array>> {
    const vectors = new Map<Measured, Float32Array>();
    for (const measured of reading ? finalistsOf(reading) : []) {
      const mean = measured.option && (await describe(reader, measured.option)).mean;
      if (mean) vectors.set(measured, normalised(mean.map((value, i) => value - centre[i])));
    }
    return vectors;
  }
  let [previous, own] = [await vectorsOf(undefined), await vectorsOf(ordered[0])];
  for (const i of ordered.keys()) {
    const next = await vectorsOf(ordered[i + 1]);
    for (const [{ signals }, vector] of own) {
      const best = (others: typeof own): number =>
        Math.max(0, ...Array.from(others.values(), (other) => dot(vector, other)));
      signals.cooccurrence = best(previous) + best(next);
    }
    [previous, own] = [own, next];
  }
}

async function addTypeAndPopularity(reader: Reader, reading: Reading): Promise<void> {
  const finalists = finalistsOf(reading);
  const counts = finalists.map(({ option }) => reader.popularity.count(reading.name.text, option));
  const total = counts.reduce((sum, count) => sum + count);
  for (const [i, { signals }] of finalists.entries()) signals.popularity = counts[i] / total;
  if (finalists.length < 2) return;
  const implied = await reader.encoder.typeVector(reading.query);
  const logits: number[] = [];
  for (const { option } of finalists)
    logits.push(reader.encoder.heads.typeMatch(implied, (await describe(reader, option)).cls));
  // The head learnt only how candidates differ, so its logits mean nothing alone.
  for (const [i, share] of sharesOf(logits).entries()) finalists[i].signals.type = share;
}

/** Each mention's reading, with all four of the paper's scores for its finalists. */
export async function readFeatures(
  reader: Reader,
  centre: number[],
  text: string,
  mentions: Mention[],
): Promise<Reading[]> {
  const readings = await reader.read(text, mentions);
  for (const reading of readings) {
    const place = reading.options.findIndex(({ option }) => !option);
    if (place > FINALISTS) reading.options.splice(FINALISTS, 0, ...reading.options.splice(place, 1));
    await addTypeAndPopularity(reader, reading);
  }
  await addCooccurrence(reader, readings, centre);
  return readings;
}

export function mffRanker({ fusion, fusionShare }: Mixture): (reading: Reading) => Ranking {
  const fuser = fuserOf(fusion);
  return (reading) => {
    const mix = (share: number, i: number): number =>
      fusionShare * share + (1 - fusionShare) * reading.options[i].signals.popularity;
    return rankingOf(reading, sharesOf(fuser(fusedRows(reading))).map(mix));
  };
}
