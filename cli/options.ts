// The options that several commands share.
import { type Command, InvalidArgumentError, Option } from "commander";
import { DOCUMENT_FORMATS, type DocumentFormat } from "../src/documents/formats.ts";
import { PROFILES } from "../src/linking/profiles.ts";
import { RECORD_MODES } from "../src/neo4j/record-modes.ts";

export function count(text: string): number {
  if (!/^[1-9]\d{0,8}$/.test(text)) throw new InvalidArgumentError("Expected a whole number from 1.");
  return Number(text);
}

function share(text: string): number {
  if (!/^(0?\.\d+|0|1(\.0*)?)$/.test(text)) throw new InvalidArgumentError("Expected a number from 0 to 1.");
  return Number(text);
}

const paths = (text: string, earlier: string[] = []): string[] => [
  ...earlier,
  ...text.split(",").map((path) => path.trim()),
];

export const repeated = (value: string, values?: string[]): string[] => [...(values ?? []), value];

export type Options = (command: Command) => Command;

export const json: Options = (command) => command.option("--json", "write JSON, also on a terminal");

export const readsKb: Options = (command) =>
  command
    .requiredOption("--kb <kb>", "a KB directory, a Neo4j URL, or the path or URL of a pack")
    .option("--refresh", "read a Neo4j graph or a pack's URL again");

export const buildsKb: Options = (command) =>
  command
    .requiredOption("--kb <kb>", "the KB to write: a directory or a Neo4j URL")
    .option("--lang <code>", "the KB's language (default: the source's, else by the script of the names)")
    .option("--encoder <model>", "a hub name, a folder, or none for TF-IDF (default: by language)")
    .option("--discard-edits", "forget the KB's updates, instead of making them again");

export interface TableFlags {
  column?: Record<string, string>;
  encoding?: string;
  listSeparator?: string;
}

function column(text: string, earlier?: Record<string, string>): Record<string, string> {
  const [, field, header] = /^([\w.]+)=(.+)$/.exec(text) ?? [];
  if (!field) throw new InvalidArgumentError('Expected FIELD=HEADER, such as "name=Company name".');
  return { ...earlier, [field]: header };
}

export const encoding: Options = (command) =>
  command.option("--encoding <name>", "of the input, such as gb18030 or windows-1252 (default: utf-8)");

export const tables: Options = (command) =>
  encoding(command).option(
    "--column <field=header>",
    "the column of a field that has none of the usual names; may be repeated",
    column,
  );

export const changesKb: Options = (command) =>
  force(command)
    .requiredOption("--kb <kb>", "the KB to change: a directory or a Neo4j URL")
    .option("--neo4j <url>", "send the change also to where the directory was pushed");

export const entityTables: Options = (command) =>
  tables(command).option("--list-separator <text>", "what divides the values in one cell (default: | or ;)");

export const server: Options = (command) =>
  command.option("--neo4j <url>", "neo4j://HOST[/DATABASE][#KB] (default: $NEO4J_URI)");

export const force: Options = (command) => command.option("--force", "overwrite edits in Neo4j that were not pulled");

export const threads: Options = (command) =>
  command.option("--threads <n>", "the most threads to use (default: one for each core)", count);

export const timeLimit: Options = (command) =>
  command.option("--time-limit <seconds>", "the most time for one document (default: 600)", count);

export interface DocumentFlags extends TableFlags {
  format?: DocumentFormat;
}

export const documents: Options = (command) =>
  tables(command).addOption(
    new Option("--format <name>", "how to read the input (default: by extension, else as it begins)").choices(
      DOCUMENT_FORMATS,
    ),
  );

export const profileName: Options = (command) =>
  command.addOption(new Option("--profile <name>", "how to link").choices(PROFILES).default(PROFILES[0]));

/** For each command that reads documents and links them. */
export const profile: Options = (command) =>
  profileName(documents(command))
    .option("--detect", "find the mentions even where a document gives them")
    .option("--min-score <p>", "make NIL of every link that scores less, from 0 to 1", share);

export const results: Options = (command) =>
  command
    .option("--types <paths>", "keep only the mentions under these types, such as /person,/location/city", paths)
    .option("--top-k <n>", "list each mention's n best candidates", count)
    .option("--explain", "give every signal, and the hyperlink paths behind each link")
    .addOption(
      new Option("--record [what]", "write to Neo4j the links (default), or each candidate graph too")
        .choices(RECORD_MODES)
        .preset(RECORD_MODES[0]),
    )
    .option("-o, --output <file>", "write the results to this file");

/** Gives a bare `--record` its value, so that it does not take the file that follows. */
export function withRecordMode(argv: string[]): string[] {
  const isMode = (argument: string): boolean => (RECORD_MODES as readonly string[]).includes(argument);
  return argv.map((argument, i) =>
    argument === "--record" && argv[i - 1] !== "--text" && !isMode(argv[i + 1]) ? "--record=links" : argument,
  );
}
