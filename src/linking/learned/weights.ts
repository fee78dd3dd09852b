import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { Associations } from "../../../models/associations.ts";
import { isFolder } from "../../../models/catalogue.ts";
import type { Encoder } from "../../../models/encoder.ts";
import { Forest, type SavedForest } from "../../../models/forest.ts";
import type { Probe } from "../../../models/probe.ts";
import type { SenseModel } from "../../../models/sense-model.ts";
import { describeNewerFormat, KbError } from "../../errors.ts";
import type { KnowledgeBase } from "../../kb/knowledge-base.ts";
import { readWeightsFile } from "../../kb/weights-file.ts";
import type { SavedTypingModel } from "../../typing/saved.ts";
import { SPAN_SIGNALS } from "../detection/span-signals.ts";
import { COLUMN_NAMES } from "./signals/index.ts";

const WEIGHTS_FORMAT = 3;

/** A model of each name that the user's labels have, by the hash of its match key. */
export type Usage = Record<number, SenseModel | undefined>;

/** The last stage for one encoder, which is known by its name or, as a copy in a folder, by its files. */
export interface DenseWeights<Trees = Forest> {
  encoder: string;
  graphKey: string;
  forest: Trees;
  usage?: Usage;
  /** How like a reading is to those of NIL, whatever the name. */
  nilProbe?: Probe;
  /** For the KB's own types. */
  typing?: SavedTypingModel;
}

/** All that the learned profiles have learnt. Each stage's trees add to the logits of the one before. */
export interface Weights<Trees = Forest> {
  name: Trees;
  mention: Trees;
  dense: DenseWeights<Trees>[];
  detector: Trees;
  associations: Associations;
  /** Of the answers "none of the candidates", the share for which the KB truly has no entity. */
  nilShare: number;
  /** The same where the text is an alias of some entity, and so seldom a stranger's name. */
  aliasNilShare?: number;
  /** Above 1, the winner's log-odds are divided by it. Weights for any KB are too sure on one that they never saw. */
  temperature?: number;
  /** Whether they are for any KB, as the package's are. */
  isGeneral?: boolean;
  /** Whether names are reworded, and surnames follow their owners. Weights from before those rules link without them. */
  hasNameRules?: boolean;
  /** Whether the associations are for one KB's own entities. */
  knowsEntities: boolean;
  usage?: Usage;
  /** By entity id: how often the user's documents name it, and then the hashes of the terms around it. */
  sightings?: Map<string, number[]>;
  /** The hashes of the words that those documents mostly write in lower case. */
  commonWords?: Set<number>;
}

interface Saved extends Omit<Weights<SavedForest>, "associations" | "sightings" | "commonWords"> {
  format: number;
  associations: string;
  sightings?: [string, number[]][];
  commonWords?: number[];
}

/** Weights that know nothing. */
export function blankWeights(): Weights {
  const none = new Forest(0);
  return {
    name: none,
    mention: none,
    dense: [],
    detector: none,
    associations: new Associations(),
    nilShare: 1,
    hasNameRules: true,
    knowsEntities: false,
  };
}

function parseWeights(content: Buffer, owner: string): Weights {
  const { format, ...saved } = JSON.parse(content.toString()) as Saved;
  if (format > WEIGHTS_FORMAT) throw new KbError(describeNewerFormat(owner, "weights", format, WEIGHTS_FORMAT));
  return {
    ...saved,
    name: Forest.load(saved.name, COLUMN_NAMES),
    mention: Forest.load(saved.mention, COLUMN_NAMES),
    dense: saved.dense.map((dense) => ({ ...dense, forest: Forest.load(dense.forest, COLUMN_NAMES) })),
    detector: Forest.load(saved.detector, SPAN_SIGNALS),
    associations: Associations.load(saved.associations),
    sightings: saved.sightings && new Map(saved.sightings),
    commonWords: saved.commonWords && new Set(saved.commonWords),
  };
}

export function serialiseWeights(weights: Weights): Buffer {
  const saved: Saved = {
    format: WEIGHTS_FORMAT,
    ...weights,
    name: weights.name.save(COLUMN_NAMES),
    mention: weights.mention.save(COLUMN_NAMES),
    dense: weights.dense.map((dense) => ({ ...dense, forest: dense.forest.save(COLUMN_NAMES) })),
    detector: weights.detector.save(SPAN_SIGNALS),
    associations: weights.associations.save(),
    sightings: weights.sightings && [...weights.sightings],
    commonWords: weights.commonWords && [...weights.commonWords],
  };
  return Buffer.from(JSON.stringify(saved));
}

export const shippedPath = (): string => createRequire(import.meta.url).resolve("#shipped-weights");

export const shippedWeights = (): Weights => parseWeights(readFileSync(shippedPath()), "the package");

const loaded = new WeakMap<KnowledgeBase, Weights>();

/** A KB's own weights, else those of the package. */
export function weightsOf(kb: KnowledgeBase): Weights {
  if (!loaded.has(kb)) {
    const own = readWeightsFile(kb.directory, kb.manifest);
    loaded.set(kb, own ? parseWeights(own, kb.directory) : shippedWeights());
  }
  return loaded.get(kb)!;
}

/** Whether an encoder may be one of some others, as far as its name tells. If not, it need not be downloaded. */
export const mayBeAmong = (model: string, others: string[]): boolean =>
  others.some((other) => other === model || isFolder(model));

/** Whether the last stage has something to go by. Of names alone, cosines tell no more than the other signals do. */
export const canRead = ({ manifest }: KnowledgeBase, { usage, typing }: DenseWeights): boolean =>
  manifest.counts.descriptions > 0 || usage !== undefined || typing !== undefined;

export function denseWeightsFor(
  { dense }: Weights,
  { model, encoder }: { model: string; encoder: Encoder },
): DenseWeights | undefined {
  return dense.find((own) => own.graphKey === encoder.graphKey || (own.encoder === model && !isFolder(model)));
}
