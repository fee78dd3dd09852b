import { InvalidArgumentError, Option } from "commander";
import { NIL_MODES, TRAINED_PROFILES } from "../src/linking/profiles.ts";
import { count, type Options, repeated } from "./options.ts";

function rate(text: string): number {
  if (!(Number(text) > 0 && Number(text) < 1)) throw new InvalidArgumentError("Expected a number such as 0.0005.");
  return Number(text);
}

export const training: Options = (command) =>
  command
    .option(
      "--dev <file>",
      "labelled documents to check on (default: a seventh of the others); may be repeated",
      repeated,
    )
    .option("--unlabelled <file>", "learn from the unambiguous names in your own documents; may be repeated", repeated)
    .addOption(
      new Option("--profile <name>", "fast leaves the encoder out; the last three fine-tune a cross-encoder")
        .choices(TRAINED_PROFILES)
        .default(TRAINED_PROFILES[0]),
    )
    .option("--seed <n>", "the same seed gives the same weights (default: 1)", count)
    .option("--reset", "go back to the package's weights, and drop the fine-tuned models")
    .optionsGroup("Fine-tuning:")
    .option("--model <model>", "the BERT model to start from: a hub name or a folder (default: by language)")
    .option("--layers <n>", "how many of its layers to use (default: 4 of bert-base-chinese, else all)", count)
    .option(
      "--frozen <n>",
      "how many stay as they are; 0 is the papers' way, for a GPU (default: all but one)",
      (text) => (text === "0" ? 0 : count(text)),
    )
    .option("--epochs <n>", "passes over the documents (default: 2 to 20, more for fewer mentions)", count)
    .option("--learning-rate <r>", "the highest learning rate (default: 0.001)", rate)
    .option(
      "--negatives <n>",
      "wrong candidates for each mention, drawn anew each epoch (default: 6; 2 with --frozen 0)",
      count,
    )
    .option("--fgm", "also learn from adversarially perturbed embeddings, in twice the time")
    .addOption(new Option("--nil <way>", "how multitask says NIL (default: candidate)").choices(NIL_MODES))
    .option("--job <folder>", "write the work there, to run on another machine; or take its result from there");
