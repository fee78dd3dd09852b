import { Associations } from "../../models/associations.ts";
import { Forest } from "../../models/forest.ts";
import { seededRandom } from "../../models/random.ts";
import { InputError } from "../errors.ts";
import type { OnProgress } from "../kb/build/report.ts";
import type { KnowledgeBase } from "../kb/knowledge-base.ts";
import { type DenseReader, denseStageOf } from "../linking/learned/dense-reader.ts";
import { shippedWeights, type Weights, weightsOf } from "../linking/learned/weights.ts";
import { isChinese } from "../text/language.ts";
import { CascadeTrainer } from "./cascade-trainer.ts";
import { Course, type Example } from "./course.ts";
import { detectionScores, fitDetector } from "./detector-trainer.ts";
import { ownLinks, withSomeHidden } from "./own-links.ts";
import { split } from "./split.ts";
import { commonWordsIn, pagesOf, selfLabelled, sightingsIn, withNamesShortened } from "./unlabelled.ts";

const MIN_TRAINING = 50;
const MIN_HELD_OUT = 10;
/** The encoder takes ten times as long as all the rest, which a gain within chance is not worth. */
const MIN_ENCODER_GAIN = 0.002;
/** Of the errors. Usage remembers the training documents' topics, which development documents share more than later ones. */
const MIN_USAGE_GAIN = 0.15;
const HIDDEN_SHARE = 0.04;
/** Labels that mark less of what looks like a name are partial, and would teach the detector to miss names. */
const MIN_MARKED_SHARE = 0.7;

export interface Material {
  labelled?: Example[];
  dev?: Example[];
  unlabelled?: string[];
  /** For the last stage. */
  reader?: DenseReader;
  seed: number;
  onProgress?: OnProgress;
}

/** What some training came to. The figures are the share of the development mentions that are right, NIL included. */
export interface Outcome {
  weights: Weights;
  source: "labels" | "own links" | "unlabelled";
  mentions: { training: number; dev: number };
  before: number;
  after: number;
}

const labelsIn = (examples: Example[]): number =>
  examples.reduce((sum, { mentions }) => sum + mentions.filter(({ entity }) => entity !== undefined).length, 0);

function checkEnough({ training, heldOut }: Course, what: string): Outcome["mentions"] {
  const mentions = { training: labelsIn(training), dev: labelsIn(heldOut) };
  if (mentions.training >= MIN_TRAINING && mentions.dev >= MIN_HELD_OUT) return mentions;
  throw new InputError(
    `too few examples: expected ${MIN_TRAINING} ${what} to learn from and ${MIN_HELD_OUT} in other documents to check on, found ${mentions.training} and ${mentions.dev}; --dev FILE names those to check on`,
  );
}

function accuracyOf(course: Course, weights: Weights, { reader, onProgress }: Material): Promise<number> {
  onProgress?.({ stage: "checking" });
  const dense = reader && denseStageOf(course.kb, weights, reader);
  return course.accuracy({ weights, dense: dense?.forest.size ? dense : undefined });
}

async function withSightings(
  kb: KnowledgeBase,
  weights: Weights,
  texts: string[],
  { onProgress }: Material,
): Promise<[Weights, Example[]]> {
  const blank = {
    ...weights,
    sightings: undefined,
    commonWords: kb.manifest.language === "en" ? commonWordsIn(kb, texts) : undefined,
  };
  const examples = await selfLabelled(kb, texts, blank, (fraction) =>
    onProgress?.({ stage: "finding unambiguous names", fraction }),
  );
  return [{ ...blank, sightings: sightingsIn(kb, examples) }, examples];
}

async function fromUnlabelled(kb: KnowledgeBase, material: Material): Promise<Outcome> {
  const old = weightsOf(kb);
  const [texts, heldOut] = split(material.unlabelled!.flatMap(pagesOf), material.dev !== undefined);
  const [weights, examples] = await withSightings(kb, old, texts, material);
  const dev =
    material.dev ?? (await selfLabelled(kb, heldOut, { ...old, sightings: undefined })).map(withNamesShortened);
  const course = new Course(kb, examples, dev);
  const mentions = checkEnough(course, "unambiguous names");
  return {
    weights,
    source: "unlabelled",
    mentions,
    before: await accuracyOf(course, old, material),
    after: await accuracyOf(course, weights, material),
  };
}

function courseOf(kb: KnowledgeBase, { labelled, dev, seed }: Material): Course {
  const pages = labelled?.map((example) => [example]) ?? ownLinks(kb);
  if (pages.length === 0 && !labelled)
    throw new InputError(
      "this KB has no linked paragraphs of its own; name files of labelled documents, or give --unlabelled FILE",
    );
  const [training, heldOut] = split(pages, dev !== undefined).map((some) => some.flat());
  const hasNil = training.some(({ mentions }) => mentions.some(({ entity }) => entity === null));
  return new Course(
    kb,
    hasNil ? training : withSomeHidden(kb, training, HIDDEN_SHARE, seededRandom(seed)),
    dev ?? heldOut,
  );
}

/** The weights with a detector that has learnt from a course, if that marks all its names and gains by it. */
function withDetector(course: Course, weights: Weights, { seed, onProgress }: Material): Weights {
  const before = detectionScores(course, course.heldOut, weights);
  if (course.kb.manifest.language !== "en" || before.precision < MIN_MARKED_SHARE) return weights;
  const detector = fitDetector([course], weights, seed, (fraction) =>
    onProgress?.({ stage: "fitting the detector", fraction }),
  );
  const after = detectionScores(course, course.heldOut, { ...weights, detector });
  return after.precision * after.recall > before.precision * before.recall ? { ...weights, detector } : weights;
}

/** The encoder then only types NIL mentions. */
function withoutDenseTrees(weights: Weights): Weights {
  return {
    ...weights,
    dense: weights.dense.map((own) => ({ ...own, forest: new Forest(0), usage: undefined, nilProbe: undefined })),
  };
}

/** The package's weights, as the start of one KB's. Their associations say nothing of Chinese. */
export function startOf({ manifest }: KnowledgeBase, shipped: Weights): Weights {
  const associations = isChinese(manifest.language) ? new Associations() : shipped.associations;
  return { ...shipped, associations, dense: [], isGeneral: undefined };
}

/** The stages that need no encoder, and their accuracy: with the names' usage only where that mends many errors. */
async function fitSparse(course: Course, start: Weights, material: Material): Promise<[CascadeTrainer, number]> {
  async function fit(hasUsage: boolean): Promise<[CascadeTrainer, number]> {
    const trainer = new CascadeTrainer(start, { ...material, isForOneKb: true, hasUsage });
    await trainer.fit([course]);
    return [trainer, await accuracyOf(course, trainer.weights, material)];
  }
  const plain = await fit(false);
  if (!start.knowsEntities || plain[1] === 1) return plain;
  const full = await fit(true);
  return full[1] - plain[1] >= MIN_USAGE_GAIN * (1 - plain[1]) ? full : plain;
}

/** Learns a KB's weights. It always starts from the package's, so the same material gives the same weights. */
export async function learn(kb: KnowledgeBase, material: Material): Promise<Outcome> {
  const { labelled, unlabelled, reader } = material;
  if (unlabelled && !labelled) return fromUnlabelled(kb, material);
  const course = courseOf(kb, material);
  const mentions = checkEnough(course, "labelled mentions");
  const [old, shipped] = [weightsOf(kb), shippedWeights()];
  const before = await accuracyOf(course, old, material);
  const { sightings, commonWords } = unlabelled
    ? (await withSightings(kb, shipped, unlabelled.flatMap(pagesOf), material))[0]
    : old;
  const start = { ...startOf(kb, shipped), sightings, commonWords, knowsEntities: labelled !== undefined };
  const [trainer, accuracy] = await fitSparse(course, start, material);
  let best = { weights: trainer.weights, after: accuracy };
  if (reader) {
    await trainer.fitDense([course], reader, denseStageOf(kb, shipped, reader)?.forest);
    const after = await accuracyOf(course, trainer.weights, material);
    if (after >= best.after + MIN_ENCODER_GAIN) best = { weights: trainer.weights, after };
    else best.weights = withoutDenseTrees(trainer.weights);
  }
  const weights = labelled ? withDetector(course, best.weights, material) : best.weights;
  return { weights, source: labelled ? "labels" : "own links", mentions, before, after: best.after };
}
