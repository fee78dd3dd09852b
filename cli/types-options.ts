import { Option } from "commander";
import { HEADS } from "../models/typing/heads.ts";
import { count, encoding, type Options, repeated } from "./options.ts";

export const trainsTypes: Options = (command) =>
  encoding(command)
    .requiredOption("--model <folder>", "where to save the model")
    .option("--dev <file>", "labelled documents that choose the best epoch; may be repeated", repeated)
    .addOption(new Option("--head <name>", "how to use the type tree").choices(HEADS).default(HEADS[0]))
    .option("--encoder <model>", "a hub name or a folder (default: by the script of the texts)")
    .option("--epochs <n>", "how many times to go over the mentions (default: 6)", count)
    .option("--seed <n>", "the same seed gives the same model (default: 1)", count);

export const readsTypes: Options = (command) =>
  encoding(command)
    .option("--model <folder>", "a trained model (default: the package's, for English or Chinese)")
    .option("--encoder <model>", "where the model's encoder is, if it has moved");

export interface TyperFlags {
  model?: string;
  encoder?: string;
  encoding?: string;
  json?: boolean;
}
