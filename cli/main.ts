#!/usr/bin/env node
import { createRequire } from "node:module";
import { Command, InvalidArgumentError, Option } from "commander";
import { codeOf, messageOf } from "../src/errors.ts";
import { PROFILES } from "../src/linking/profiles.ts";
import type { EvalFlags } from "./eval.ts";
import type { ImportFlags } from "./import.ts";
import type { LinkFlags } from "./link.ts";
import { type KbFlags, oneLine } from "./output.ts";

const { version } = createRequire(import.meta.url)("../../package.json") as { version: string };

function count(text: string): number {
  if (!/^[1-9]\d{0,5}$/.test(text)) throw new InvalidArgumentError("Expected a whole number from 1.");
  return Number(text);
}

const program = new Command("sixhop")
  .description("Link the names in English and Chinese text to a knowledge base (KB).")
  .version(version)
  .configureOutput({ outputError: (message, write) => write(`sixhop: ${oneLine(message.replace(/^error: /, ""))}\n`) });

function command(signature: string, description: string): Command {
  return program
    .command(signature)
    .description(description)
    .requiredOption("--kb <directory>", "the KB")
    .option("--json", "write JSON, also on a terminal");
}

function linkingCommand(signature: string, description: string): Command {
  return command(signature, description)
    .addOption(new Option("--profile <name>", "how to link").choices(PROFILES).default(PROFILES[0]))
    .option("--detect", "find the mentions even where a document gives them")
    .option("--threads <n>", "the most threads to use (default: one for each core)", count);
}

// Each command loads its own code, so that none pays for another's libraries at start-up.
command("import <files...>", "build a KB from JSON Lines entities or MediaWiki XML, plain or compressed")
  .option("--format <name>", "jsonl or mediawiki (default: as each file begins)")
  .option("--lang <code>", "the KB's language (default: the dump's, else by the script of the names)")
  .option("--encoder <model>", "a hub name, a folder, or none for TF-IDF (default: by language)")
  .option("--allow-partial", "keep what a file that is cut short holds")
  .action(async (files: string[], flags: ImportFlags) => (await import("./import.ts")).importCommand(files, flags));

linkingCommand("link [files...]", "link text files, folders, JSON Lines documents or standard input")
  .option("--text <text>", "link this text; may be repeated", (text, texts?: string[]) => [...(texts ?? []), text])
  .addOption(
    new Option("--format <name>", "how to read the input (default: by extension, else as it begins)").choices([
      "text",
      "jsonl",
    ]),
  )
  .option("--top-k <n>", "list each mention's n best candidates", count)
  .option("--explain", "give every signal, and the hyperlink paths behind each link")
  .option("-o, --output <file>", "write JSON Lines to this file")
  .action(async (files: string[], flags: LinkFlags) => (await import("./link.ts")).linkCommand(files, flags));

linkingCommand("eval <files...>", "score the links against documents with gold labels")
  .option("--errors <n>", "how many errors to list on a terminal; JSON has them all", count, 20)
  .action(async (files: string[], flags: EvalFlags) => (await import("./eval.ts")).evalCommand(files, flags));

command("info", "show a KB's version, language, encoder and counts").action(async (flags: KbFlags) =>
  (await import("./info.ts")).infoCommand(flags),
);

command("lookup <name>", "list the entities that a name or id may refer to").action(
  async (name: string, flags: KbFlags) => (await import("./lookup.ts")).lookupCommand(name, flags),
);

command("path <a> <b>", "show the shortest hyperlink path each way between two entities, by id or name").action(
  async (a: string, b: string, flags: KbFlags) => (await import("./path.ts")).pathCommand(a, b, flags),
);

function fail(error: unknown): void {
  console.error(process.env.SIXHOP_DEBUG ? error : `sixhop: ${oneLine(messageOf(error))}`);
  process.exitCode = 1;
}

process.stdout.on("error", (error) => {
  // A reader such as `head` has all that it wants.
  if (codeOf(error) !== "EPIPE") fail(error);
});

await program.parseAsync().catch(fail);
// Standard input may still be open, and would keep the process waiting.
if (process.stdin.readableDidRead) process.stdin.destroy();
