import { InputError } from "../../errors.ts";
import type { KnowledgeBase } from "../../kb/knowledge-base.ts";
import type { CrossProfile } from "../../linking/profiles.ts";
import type { Example } from "../course.ts";
import { ownLinks } from "../own-links.ts";
import { split, spread } from "../split.ts";
import type { TuningOptions } from "./options.ts";

const [MIN_TRAINING, MIN_DEV] = [50, 10];
/** The cross-encoder reads each of them with each candidate, and more would tell the calibration nothing new. */
const MAX_HELD_OUT = 3000;

/** What to fine-tune, on what, and how. */
export interface Plan extends TuningOptions {
  profile: CrossProfile;
  seed: number;
  training: Example[];
  dev: Example[];
}

/** A mention that has only types teaches the type head. */
export function labelsIn(examples: Example[]): number {
  return examples.flatMap(({ mentions }) => mentions.filter(({ entity, types }) => entity !== undefined || types))
    .length;
}

/** The documents to learn from and to check on. Without labelled ones, they are the paragraphs of the KB's own wiki. */
export function divide(
  kb: KnowledgeBase,
  profile: CrossProfile,
  { labelled, dev }: { labelled?: Example[]; dev?: Example[] },
): Pick<Plan, "training" | "dev"> {
  const pages = labelled?.map((example) => [example]) ?? ownLinks(kb);
  if (pages.length === 0)
    throw new InputError("this KB has no linked paragraphs of its own; name files of labelled documents");
  // The KB's counts and graph know the answers to its own links, so there `balanced` would seem to need no help.
  if (profile === "accurate" && !labelled && !dev)
    throw new InputError("to learn from a wiki's own links, accurate needs labelled documents as --dev FILE");
  const [training, heldOut] = split(pages, dev !== undefined).map((some) => some.flat());
  const checked = spread(heldOut, Math.ceil((heldOut.length * MAX_HELD_OUT) / Math.max(1, labelsIn(heldOut))));
  const parts = { training, dev: dev ?? checked };
  const found = [labelsIn(parts.training), labelsIn(parts.dev)];
  if (found[0] >= MIN_TRAINING && found[1] >= MIN_DEV) return parts;
  throw new InputError(
    `too few examples: expected ${MIN_TRAINING} labelled mentions to fine-tune on and ${MIN_DEV} in other documents to check on, found ${found.join(" and ")}`,
  );
}
