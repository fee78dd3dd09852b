import { boost } from "../../models/boosting.ts";
import type { Choice } from "../../models/choices.ts";
import type { Forest } from "../../models/forest.ts";
import { seededRandom } from "../../models/random.ts";
import { LearnedDetector } from "../linking/detection/learned-detector.ts";
import type { Proposal } from "../linking/detection/proposals.ts";
import { measureSpan, SPAN_SIGNALS } from "../linking/detection/span-signals.ts";
import type { Weights } from "../linking/learned/weights.ts";
import type { Span } from "../text/offsets.ts";
import type { Course, Example } from "./course.ts";

/** A closing full stop may or may not be counted to a name. */
const keyOf = (text: string, { start, end }: Span): string => `${start} ${text[end - 1] === "." ? end - 1 : end}`;

function choicesOf({ kb, weight }: Course, examples: Example[], weights: Weights): Choice[] {
  const detector = new LearnedDetector(kb);
  return examples.flatMap(({ text, mentions }) => {
    const golds = new Set(mentions.map((mention) => keyOf(text, mention)));
    const setting = detector.settingOf(text, weights);
    // Labellers skip some of the names that their KB lacks, so an unmarked rare word with a capital proves nothing.
    const isTelling = ({ start, end, first, last, hit }: Proposal): boolean =>
      hit !== undefined ||
      setting.page.commonness.slice(first, last + 1).every((commonness) => commonness > 0) ||
      mentions.some((mention) => mention.start < end && start < mention.end);
    return [...setting.proposals.values()].filter(isTelling).map((proposal) => {
      const rows = measureSpan(proposal, setting, new Float32Array(SPAN_SIGNALS.length));
      return {
        rows,
        logits: [weights.detector.score(rows, 0)],
        gold: golds.has(keyOf(text, proposal)) ? 0 : -1,
        weight,
      };
    });
  });
}

/** Of the names that the detector finds in some examples, the share that they mark; and the reverse. */
export function detectionScores(
  { kb }: Course,
  examples: Example[],
  weights: Weights,
): { precision: number; recall: number } {
  const detector = new LearnedDetector(kb);
  let [found, marked, both] = [0, 0, 0];
  for (const { text, mentions } of examples) {
    const golds = new Set(mentions.map((mention) => keyOf(text, mention)));
    const spans = detector.detect(text, [], weights);
    [found, marked] = [found + spans.length, marked + golds.size];
    both += spans.filter((span) => golds.has(keyOf(text, span))).length;
  }
  return { precision: both / (found || 1), recall: both / (marked || 1) };
}

/** Adds trees to a detector, from examples in which every name is marked. */
export function fitDetector(
  courses: Course[],
  weights: Weights,
  seed: number,
  onTree?: (fraction: number) => void,
): Forest {
  const training = courses.flatMap((course) => choicesOf(course, course.training, weights));
  const heldOut = courses.flatMap((course) => choicesOf(course, course.heldOut, weights));
  const settings = { trees: 120, rate: 0.2, minWeight: 4, l2: 10, random: seededRandom(seed), onTree };
  return weights.detector.with(
    boost(training, heldOut, { ...settings, columns: [...SPAN_SIGNALS.keys()], trends: SPAN_SIGNALS.map(() => 0) }),
  );
}
