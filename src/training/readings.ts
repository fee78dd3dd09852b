// What one KB's weights learn from the encoder's reading of its labelled mentions: each name's uses, and the types.
import { fitProbe, type Probe } from "../../models/probe.ts";
import { seededRandom } from "../../models/random.ts";
import type { Mention } from "../documents/document.ts";
import type { OnProgress } from "../kb/build/report.ts";
import type { DenseReader } from "../linking/learned/dense-reader.ts";
import { joined } from "../linking/learned/reading.ts";
import type { DenseWeights, Weights } from "../linking/learned/weights.ts";
import { encodeMentions, SHORT_PASSAGES } from "../typing/passages.ts";
import { type Course, FOLDS } from "./course.ts";
import { breathe } from "./lessons.ts";
import { spread } from "./split.ts";
import { TypeLearner, typedMentions } from "./types.ts";
import { type FoldedUse, fitUsage, MAX_USES } from "./usage.ts";

const MIN_USES = 4;
const MIN_NILS = 50;
/** These bound the time that reading takes, and the size of the weights. The commonest names come first. */
const MAX_READ = 20_000;
const MAX_SENSES = 2000;

/** The match key of each mention that is to teach its name's model. */
function ambiguousMentions({ kb, training }: Course): Map<Mention, string> {
  const byName = new Map<string, Mention[]>();
  for (const { text, mentions } of training)
    for (const mention of mentions.filter(({ entity }) => entity !== undefined))
      byName.getOrInsert(kb.folding.key(text.slice(mention.start, mention.end).trim()), []).push(mention);
  const keys = new Map<Mention, string>();
  let senses = 0;
  for (const [key, all] of [...byName].sort(([, a], [, b]) => b.length - a.length)) {
    const mentions = spread(all, MAX_USES);
    const labels = new Set(mentions.map(({ entity }) => entity)).size;
    if (mentions.length < MIN_USES || keys.size >= MAX_READ || senses >= MAX_SENSES) break;
    if (labels < 2) continue;
    senses += labels;
    for (const mention of mentions) keys.set(mention, key);
  }
  return keys;
}

function nilProbeOf(uses: FoldedUse[], seed: number): Probe | undefined {
  if (uses.filter(({ label }) => label === null).length < MIN_NILS) return undefined;
  return fitProbe(
    uses.map(({ context, label }) => [context as Float32Array, label === null]),
    seededRandom(seed),
  );
}

/** Gives what was learnt without each fold, and last with them all. */
export async function learnReadings(
  course: Course,
  { knowsEntities }: Weights,
  reader: DenseReader,
  { seed, without = [], onProgress }: { seed: number; without?: string[]; onProgress?: OnProgress },
): Promise<Pick<DenseWeights, "usage" | "nilProbe" | "typing">[]> {
  const keys = knowsEntities && !without.includes("usage") ? ambiguousMentions(course) : new Map<Mention, string>();
  const types = without.includes("types") ? new Map<Mention, string[]>() : typedMentions(course);
  const byName = new Map<string, FoldedUse[]>();
  const learner = new TypeLearner({ name: reader.model, graphKey: reader.encoder.graphKey });
  try {
    let done = 0;
    for (const [{ text, mentions }, fold] of course.folded()) {
      const wanted = mentions.filter((mention) => keys.has(mention) || types.has(mention));
      for await (const [mention, read] of encodeMentions(reader.encoder, text, wanted, SHORT_PASSAGES)) {
        if (types.has(mention)) learner.add(read, types.get(mention)!, fold);
        if (keys.has(mention))
          byName.getOrInsert(keys.get(mention)!, []).push({
            context: joined(await reader.readingOf(read)),
            label: mention.entity!,
            fold,
          });
        await breathe();
      }
      onProgress?.({
        stage: "reading the mentions",
        fraction: ++done / (course.training.length + course.heldOut.length),
      });
    }
    const uses = [...byName.values()].flat();
    const usages = byName.size > 0 ? await fitUsage(byName) : [];
    const typings = types.size > 0 ? await learner.fit(seed, onProgress) : [];
    return Array.from({ length: FOLDS + 1 }, (_, fold) => ({
      usage: usages[fold],
      nilProbe: nilProbeOf(
        uses.filter((use) => use.fold !== fold),
        seed,
      ),
      typing: typings[fold],
    }));
  } finally {
    learner.close();
  }
}
