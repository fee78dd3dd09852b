#!/usr/bin/env node
import { Command } from "commander";
import { codeOf, messageOf } from "../src/errors.ts";
import { version } from "../src/version.ts";
import * as options from "./options.ts";
import { warn } from "./output.ts";
import { serving } from "./serve-options.ts";
import { training } from "./train-options.ts";
import { readsTypes, trainsTypes } from "./types-options.ts";

const program = new Command("sixhop")
  .description("Link the names in English and Chinese text to a knowledge base (KB).")
  .version(version)
  .configureOutput({ outputError: (message) => warn(message.replace(/^error: /, "")) });

/** Each command loads its own code, so that none pays for another's libraries at start-up. */
function command(
  signature: string,
  description: string,
  load: () => Promise<(...args: never[]) => Promise<void>>,
  ...shared: ((command: Command) => Command)[]
): Command {
  const [, parent, own] = /^(types )?(.*)/.exec(signature)!;
  const bare = (parent ? types : program).command(own).description(description);
  return shared
    .reduce((extended, extend) => extend(extended), bare)
    .action(async (...args) => (await load())(...(args as never[])));
}

const {
  buildsKb,
  changesKb,
  count,
  documents,
  entityTables,
  force,
  json,
  profile,
  readsKb,
  repeated,
  results,
  server,
  threads,
  timeLimit,
} = options;

command(
  "import <files...>",
  "build a KB from a MediaWiki or Wikidata dump, from Baidu Baike, or from entities in CSV or JSON",
  async () => (await import("./import.ts")).importCommand,
  buildsKb,
  entityTables,
  threads,
  force,
  json,
)
  .option(
    "--format <name>",
    "mediawiki, wikidata, csv, json, jsonl, ccks, ccks-array, baike, cndbpedia or ownthink (default: as each file begins)",
  )
  .option("--top <n>", "keep only the n most linked entities", count)
  .option(
    "--class <ids>",
    "keep only the instances of these Wikidata classes, such as Q5,Q43229",
    (text, ids?: string[]) => [...(ids ?? []), ...text.toUpperCase().split(/[, ]+/)],
  )
  .option("--allow-partial", "keep what a file that is cut short holds");

command(
  "update <files...>",
  "add, change and delete entities, aliases and links",
  async () => (await import("./update.ts")).updateCommand,
  changesKb,
  entityTables,
  json,
);

command(
  "link [files...]",
  "link text files, folders, documents in JSON Lines, CSV or CCKS rows, or standard input",
  async () => (await import("./link.ts")).linkCommand,
  readsKb,
  profile,
  results,
  threads,
  server,
  json,
)
  .option("--csv", "write CSV, one row for each mention (default: where -o names a .csv file)")
  .option("--run <name>", "the run to record under (default: default)")
  .option("--text <text>", "link this text; may be repeated", repeated);

command(
  "eval <files...>",
  "score the links against documents with gold labels",
  async () => (await import("./eval.ts")).evalCommand,
  readsKb,
  profile,
  threads,
  json,
).option("--errors <n>", "how many errors to list on a terminal; JSON has them all", count, 20);

command(
  "train [files...]",
  "learn a KB's weights from labelled documents or, with none, from its wiki's own links",
  async () => (await import("./train.ts")).trainCommand,
  changesKb,
  documents,
  json,
  training,
);

const types = program.command("types").description("give fine-grained types to mentions, with no KB");

command(
  "types train <files...>",
  "learn types from labelled mentions",
  async () => (await import("./types-train.ts")).typesTrainCommand,
  trainsTypes,
  json,
);

command(
  "types tag [files...]",
  "type the mentions of documents in JSON, or of standard input",
  async () => (await import("./types-tag.ts")).typesTagCommand,
  readsTypes,
  json,
)
  .option("--text <text>", "type the names that this text marks [[like this]]; may be repeated", repeated)
  .option("-o, --output <file>", "write the results to this file");

command(
  "types eval <files...>",
  "score a model against mentions with gold types",
  async () => (await import("./types-eval.ts")).typesEvalCommand,
  readsTypes,
  json,
);

command(
  "embed",
  "compute every entity's vector ahead of linking",
  async () => (await import("./embed.ts")).embedCommand,
  readsKb,
  threads,
  json,
);

command(
  "info",
  "show a KB's version, language, encoder and counts",
  async () => (await import("./info.ts")).infoCommand,
  readsKb,
  json,
);

command(
  "lookup <name>",
  "list the entities that a name or id may refer to",
  async () => (await import("./lookup.ts")).lookupCommand,
  readsKb,
  json,
);

command(
  "path <a> <b>",
  "show the shortest hyperlink path each way between two entities, by id or name",
  async () => (await import("./path.ts")).pathCommand,
  readsKb,
  json,
);

command(
  "push",
  "write a KB to Neo4j",
  async () => (await import("./push.ts")).pushCommand,
  readsKb,
  server,
  force,
  json,
).option("--csv <folder>", "write files for neo4j-admin instead, and print its command");

command(
  "pull",
  "build a KB from a graph in Neo4j",
  async () => (await import("./pull.ts")).pullCommand,
  buildsKb,
  server,
  json,
).option("--mapping <file>", "how to read a graph that sixhop did not build; the KB remembers it");

command(
  "forget <run>",
  "remove a recorded run from Neo4j",
  async () => (await import("./forget.ts")).forgetCommand,
  server,
).option("--kb <kb>", "the KB, as it was given to record the run");

command(
  "pack",
  "write a KB as one file",
  async () => (await import("./pack.ts")).packCommand,
  readsKb,
  json,
).requiredOption("-o, --output <file>", "the pack to write");

command(
  "submit [files...]",
  "queue documents for workers, as a run",
  async () => (await import("./submit.ts")).submitCommand,
  profile,
  results,
  timeLimit,
  json,
)
  .option("--run <name>", "the run to make or go on with (default: named after the files)")
  .option("--wait", "follow the run to its end, and write its results; -o implies it")
  .option("--kb <kb>", "fix the run to this KB's version (default: the workers' newest)")
  .option("--refresh", "read that KB's Neo4j graph or pack again")
  .option("--backlog <mb>", "how much of the run Redis may hold (default: 256)", count);

command(
  "worker",
  "link the documents of queued runs",
  async () => (await import("./worker.ts")).workerCommand,
  readsKb,
  threads,
  server,
);

command(
  "status [run]",
  "show the runs and workers, or one run with its failures",
  async () => (await import("./status.ts")).statusCommand,
  json,
);

command(
  "results <run>",
  "write a run's results, in input order",
  async () => (await import("./results.ts")).resultsCommand,
)
  .option("-o, --output <file>", "move them from Redis into this file, going on from the last time")
  .option("--wait", "follow the run to its end");

command(
  "retry <run>",
  "queue again the documents that crashed or ran out of time",
  async () => (await import("./retry.ts")).retryCommand,
  timeLimit,
);

command(
  "cancel <run>",
  "drop the documents of a run that are not done",
  async () => (await import("./cancel.ts")).cancelCommand,
);

command(
  "remove <run>",
  "remove a run and its uncollected results from Redis",
  async () => (await import("./remove.ts")).removeCommand,
);

command(
  "serve",
  "answer HTTP: a web page, a JSON API, and the protocols of Spotlight, GERBIL and OpenRefine",
  async () => (await import("./serve.ts")).serveCommand,
  readsKb,
  threads,
  serving,
);

function fail(error: unknown): void {
  // A reader such as `head` has all that it wants.
  if (codeOf(error) === "EPIPE") return;
  if (process.env.SIXHOP_DEBUG) console.error(error);
  else warn(messageOf(error));
  process.exitCode = 1;
  // A client may be left with a socket to a server that never answered.
  setTimeout(() => process.stdout.write("", () => process.exit()), 1000).unref();
}

process.stdout.on("error", fail);

await program.parseAsync(options.withRecordMode(process.argv)).catch(fail);
// Standard input may still be open, and would keep the process waiting.
if (process.stdin.readableDidRead) process.stdin.destroy();
