import { type Fusion, fuserOf } from "../../../models/cross/fusion.ts";
import { sharesOf } from "../../../models/cross/heads.ts";
import { Encoder } from "../../../models/encoder.ts";
import type { OnDownload } from "../../../models/model-files.ts";
import { VectorCache } from "../../../models/vector-cache.ts";
import { dot } from "../../../models/vectors.ts";
import type { KnowledgeBase } from "../../kb/knowledge-base.ts";
import { EntityVectors } from "../entity-vectors.ts";
import type { Ranking } from "../ranking.ts";
import type { CrossModel } from "./model.ts";
import { descriptionOf } from "./options.ts";
import { type Measured, openReader, type Reader, type ReaderSettings, type Reading, rankingOf } from "./reader.ts";

/** The paper's n: so many of the best matches go on, and NIL with them. */
const FINALISTS = 5;

/** The fusion's inputs, in their order. */
export const FUSED = ["match", "cooccurrence", "type"] as const;

export interface Mixture {
  fusion: Fusion;
  /** The paper's a: the fusion's part of a score, where popularity has the rest. */
  fusionShare: number;
}

export const finalistsOf = ({ options }: Reading): Measured[] => options.slice(0, FINALISTS + 1);

export const fusedRows = (reading: Reading): number[][] =>
  finalistsOf(reading).map(({ signals }) => FUSED.map((name) => signals[name] ?? 0));

/** A finalist scores its best cosine with the previous mention's, plus the same with the next one's. */
async function addCooccurrence(entities: EntityVectors, readings: Reading[]): Promise<void> {
  const ordered = readings.toSorted((a, b) => a.start - b.start);
  async function vectorsOf(reading: Reading | undefined): Promise<Map<Measured, Float32Array>> {
    const vectors = new Map<Measured, Float32Array>();
    for (const measured of reading && readings.length > 1 ? finalistsOf(reading) : [])
      if (measured.option) vectors.set(measured, (await entities.of([measured.option]))[0]);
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

async function addTypeAndPopularity({ encoder }: Reader, reading: Reading, language: string): Promise<void> {
  const finalists = finalistsOf(reading);
  const total = finalists.reduce((sum, { count }) => sum + count, 0);
  for (const { signals, count } of finalists) signals.popularity = count / total;
  if (finalists.length < 2) return;
  const implied = await encoder.typeVector(reading.query);
  const logits: number[] = [];
  for (const { option } of finalists)
    logits.push(encoder.heads.typeMatch(implied, await encoder.describe(descriptionOf(option, language))));
  // The head learnt only how candidates differ, so its logits mean nothing alone.
  for (const [i, share] of sharesOf(logits).entries()) finalists[i].signals.type = share;
}

/** A reader that gives each mention's finalists all four of the paper's scores. */
export async function openMffReader(
  kb: KnowledgeBase,
  model: CrossModel<ReaderSettings>,
  onDownload?: OnDownload,
): Promise<Reader> {
  const reader = await openReader(kb, model, onDownload);
  // Not the fine-tuned one, whose vectors keep little of a description's topic.
  const pretrained = await Encoder.open(model.start.model);
  const cache = new VectorCache(pretrained);
  const entities = new EntityVectors(cache);
  return {
    ...reader,
    async read(text, mentions) {
      const readings = await reader.read(text, mentions);
      for (const reading of readings) {
        const place = reading.options.findIndex(({ option }) => !option);
        if (place > FINALISTS) reading.options.splice(FINALISTS, 0, ...reading.options.splice(place, 1));
        await addTypeAndPopularity(reader, reading, kb.manifest.language);
      }
      await addCooccurrence(entities, readings);
      return readings;
    },
    async close() {
      await Promise.all([reader.close(), cache.close(), pretrained.close()]);
    },
  };
}

export function mffRanker({ fusion, fusionShare }: Mixture): (reading: Reading) => Ranking {
  const fuser = fuserOf(fusion);
  return (reading) => {
    const mix = (share: number, i: number): number =>
      fusionShare * share + (1 - fusionShare) * reading.options[i].signals.popularity;
    return rankingOf(reading, sharesOf(fuser(fusedRows(reading))).map(mix));
  };
}
