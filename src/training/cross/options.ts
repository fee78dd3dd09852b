import { z } from "zod";
import { InputError } from "../../errors.ts";
import { CROSS_PROFILES, isCross, NIL_MODES, type Profile } from "../../linking/profiles.ts";

/** How to fine-tune the cross-encoder of `accurate`, `mff` or `multitask`. */
export interface TuningOptions {
  /** A hub name or folder of a BERT model to start from. The default goes by the KB's language. */
  model?: string;
  /** How many of its layers to use. */
  layers?: number;
  /** How many of those stay as they are, and read the text and the description apart. The default is all but one. */
  frozen?: number;
  /** The default is from 2 to 20, and more for fewer mentions. */
  epochs?: number;
  learningRate?: number;
  /** Wrong candidates for each mention, drawn anew each epoch. */
  negatives?: number;
  /** Also learn from adversarially perturbed embeddings, which takes twice as long. */
  fgm?: boolean;
  /** How `multitask` says NIL. */
  nil?: (typeof NIL_MODES)[number];
  /** Write the work to this folder, to run on another machine; or take the result from it, once it has one. */
  job?: string;
}

export const tuningSchema = z
  .object({
    model: z.string().min(1),
    layers: z.int().positive(),
    frozen: z.int().nonnegative(),
    epochs: z.int().positive(),
    learningRate: z.number().positive(),
    negatives: z.int().positive(),
    fgm: z.boolean(),
    nil: z.enum(NIL_MODES),
    job: z.string().min(1),
  })
  .partial();

/** Refuses an option that the profile would ignore. */
export function checkTuning(options: TuningOptions & { profile?: Profile; unlabelled?: unknown[] }): void {
  const { profile, nil, unlabelled } = options;
  if (nil && profile !== "multitask") throw new InputError("--nil is for --profile multitask");
  if (unlabelled?.length && (profile === "mff" || profile === "multitask"))
    throw new InputError(`${profile} learns nothing from --unlabelled documents`);
  const stray = tuningSchema.keyof().options.find((option) => options[option] !== undefined);
  if (stray && !isCross(profile)) {
    const flag = stray.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`);
    throw new InputError(`--${flag} is for fine-tuning; give --profile ${CROSS_PROFILES.join(" or ")}`);
  }
}
