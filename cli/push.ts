import { push, pushCsv } from "../src/neo4j.ts";
import { describePush } from "./build-view.ts";
import { type KbFlags, printJson, wantsJson, warn } from "./output.ts";
import { withProgress } from "./progress.ts";

export interface PushFlags extends KbFlags {
  neo4j?: string;
  force?: boolean;
  csv?: string;
}

/** Quotes an argument as a shell needs it. */
function quoted(argument: string): string {
  if (/^[\w=./:-]+$/.test(argument)) return argument;
  return process.platform === "win32" ? `"${argument}"` : `'${argument.replaceAll("'", "'\\''")}'`;
}

export async function pushCommand(flags: PushFlags): Promise<void> {
  const { kb, neo4j, force, refresh, csv } = flags;
  const options = { neo4j, force, refresh, onWarning: warn };
  if (csv !== undefined) {
    const { result } = await withProgress((onProgress) => pushCsv(kb, csv, { ...options, onProgress }));
    console.error("Run this for a Neo4j server that was never started:");
    if (flags.json) printJson({ command: ["neo4j-admin", ...result] });
    else console.log(["neo4j-admin", ...result].map(quoted).join(" "));
    return console.error('Then start the server, and run "sixhop push" to add the indexes and the version mark.');
  }
  const { result: report, seconds } = await withProgress((onProgress) => push(kb, { ...options, onProgress }));
  if (wantsJson(flags)) printJson(report);
  console.error(
    `${report.address} is at version ${report.version}, after ${seconds.toFixed(1)} s.\n${describePush(report)}`,
  );
}
