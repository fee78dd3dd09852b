import { Option } from "commander";
import { count, type Options, repeated } from "./options.ts";

export const training: Options = (command) =>
  command
    .option(
      "--dev <file>",
      "labelled documents to check on (default: a seventh of the others); may be repeated",
      repeated,
    )
    .option("--unlabelled <file>", "learn from the unambiguous names in your own documents; may be repeated", repeated)
    .addOption(
      new Option("--profile <name>", "fast leaves the encoder out").choices(["balanced", "fast"]).default("balanced"),
    )
    .option("--seed <n>", "the same seed gives the same weights (default: 1)", count)
    .option("--reset", "go back to the package's weights");
