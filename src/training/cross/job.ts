import { Sequences } from "../../../models/cross/sequences.ts";
import type { Start } from "../../../models/cross/start.ts";
import type { Job } from "../../../models/finetune/job.ts";
import type { Mention } from "../../documents/document.ts";
import { InputError } from "../../errors.ts";
import type { KnowledgeBase } from "../../kb/knowledge-base.ts";
import { deepest } from "../../kb/types.ts";
import { descriptionOf, type Option } from "../../linking/cross/options.ts";
import { countLabels, Popularity } from "../../linking/cross/popularity.ts";
import { NO_BLINDFOLD } from "../../linking/learned/blindfold.ts";
import { resolveWideNames } from "../../linking/learned/names.ts";
import { WideFinder } from "../../linking/learned/wide-finder.ts";
import type { Example } from "../course.ts";
import { goldTypes } from "../gold-types.ts";
import type { Plan } from "./plan.ts";

const BATCH = 16;
const RANK = 32;
const RATE = 1e-3;
/** The papers' number, and that for frozen layers, with which another negative costs little. */
const [NEGATIVES, CHEAP_NEGATIVES] = [2, 6];
/** By default, as many epochs as show this many mentions, within bounds. */
const [MENTIONS_SHOWN, MIN_EPOCHS, MAX_EPOCHS] = [15_000, 2, 20];
/** So many development documents have a mention scored in PyTorch too, to compare with. */
const CHECKS = 20;

/** For each of an example's mentions, its options and their odds of being a negative. */
type OptionFinder = (example: Example) => [Option, number][][];

/** `accurate` only ever decides among the likely candidates, so it learns most from those. */
function likelyOptions(kb: KnowledgeBase): OptionFinder {
  const finder = new WideFinder(kb);
  return ({ text, mentions, blindfold = NO_BLINDFOLD }) =>
    resolveWideNames(kb, finder, text, mentions, blindfold, true).map(({ name }) =>
      name.candidates.map(({ entity, prior }) => [entity, Math.ceil(100 * prior)]),
    );
}

function papersOptions(kb: KnowledgeBase, training: Example[], hasNilCandidate: boolean): OptionFinder {
  const popularity = new Popularity(kb, countLabels(kb, training));
  return ({ text, mentions }) =>
    popularity
      .questions(text, mentions)
      .map(({ entities }) => [...entities, ...(hasNilCandidate ? [null] : [])].map((option) => [option, 1]));
}

/** Turns documents into token ids and labels. `types` names the outputs of the type head. */
export function prepareJob(kb: KnowledgeBase, start: Start, plan: Plan): { job: Job; types: string[] } {
  const { profile, training, dev } = plan;
  const { frozen = start.layers - 1 } = plan;
  if (frozen >= start.layers)
    throw new InputError(`--frozen must leave one of the ${start.layers} layers to learn; found ${frozen}`);
  const sequences = new Sequences(start);
  const [attends, readsSpan] = [profile === "mff", profile !== "mff"];
  const hasNilCandidate = profile !== "accurate" && plan.nil !== "threshold";
  const optionsIn = profile === "accurate" ? likelyOptions(kb) : papersOptions(kb, training, hasNilCandidate);
  const typesOf = (mention: Mention): string[] => (profile === "accurate" ? [] : deepest(goldTypes(kb, mention)));
  const named = [...new Set(training.flatMap(({ mentions }) => mentions.flatMap(typesOf)))].sort();
  const types = named.length > 1 ? named : [];

  const entities: number[][] = [];
  const places = new Map<string | undefined, number>();
  function placeOf(option: Option): number {
    if (!places.has(option?.id))
      places.set(option?.id, entities.push(sequences.description(descriptionOf(option, kb.manifest.language))) - 1);
    return places.get(option?.id)!;
  }

  function examplesOf(example: Example): Pick<Job, "links" | "types"> {
    const found: Pick<Job, "links" | "types"> = { links: [], types: [] };
    for (const [i, options] of optionsIn(example).entries()) {
      const mention = example.mentions[i];
      const text = sequences.text(example.text, mention);
      const labels = typesOf(mention).flatMap((type) => (types.includes(type) ? types.indexOf(type) : []));
      if (labels.length > 0) found.types.push({ ...text, types: labels });
      const { entity } = mention;
      if (entity === undefined || (entity === null && options.every(([option]) => !option))) continue;
      found.links.push({
        ...(readsSpan ? text : sequences.withMention(text)),
        ...(attends && { masked: sequences.masked(text) }),
        gold: entity === null && !hasNilCandidate ? null : placeOf(entity === null ? null : kb.entityById(entity)!),
        rivals: options
          .filter(([option]) => (option?.id ?? null) !== entity)
          .map(([option, odds]) => [placeOf(option), odds]),
      });
    }
    return found;
  }

  const [taught, checked] = [training, dev.slice(0, CHECKS)].map((some) => some.map(examplesOf));
  const [links, typed] = [taught.flatMap((own) => own.links), taught.flatMap((own) => own.types)];
  if (links.length + typed.length === 0)
    throw new InputError("nothing to fine-tune on: every label is NIL, and no such mention has a candidate");
  // With only types to learn, the link head still needs a description to start from.
  if (entities.length === 0) placeOf(null);
  const epochs = Math.round(MENTIONS_SHOWN / Math.max(links.length, typed.length));
  const job: Job = {
    seed: plan.seed,
    epochs: plan.epochs ?? Math.min(MAX_EPOCHS, Math.max(MIN_EPOCHS, epochs)),
    batch: BATCH,
    rate: plan.learningRate ?? RATE,
    rank: RANK,
    negatives: plan.negatives ?? (frozen > 0 ? CHEAP_NEGATIVES : NEGATIVES),
    fgm: plan.fgm ?? false,
    frozen,
    readsSpan,
    attends,
    typeCount: types.length,
    entities,
    links,
    types: typed,
    checks: [
      ...checked
        .flatMap((own) => own.links.slice(0, 1))
        .map(({ gold, rivals, ...query }) => ({
          ...query,
          options: [...(gold === null ? [] : [gold]), ...rivals.map(([rival]) => rival)],
        })),
      ...checked.flatMap((own) => own.types.slice(0, 1)),
    ],
  };
  return { job, types };
}
