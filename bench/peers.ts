import { execFile } from "node:child_process";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { check, figure, quantile, sixhop, startTable, timed } from "./report.ts";
import { cacheWithoutVectors } from "./vector-cache.ts";
import type { Workspace } from "./workspace.ts";

const TIMED_LINK = fileURLToPath(new URL("timed-link.js", import.meta.url));

async function medianOf(count: number, run: () => Promise<number>): Promise<number> {
  const values: number[] = [];
  while (values.length < count) values.push(await run());
  return quantile(values, 0.5);
}

/** Each profile's time for `open` aida-testb on one thread, beside the peers'. A peer prints a JSON line for each run. */
export async function peers(workspace: Workspace): Promise<void> {
  const [kb, path] = [await workspace.kb("open"), workspace.path("open", "aida-testb")];
  const env = { ...process.env, SIXHOP_CACHE: cacheWithoutVectors(join(workspace.folder, "cache")) };
  const link = async (profile: string): Promise<number> =>
    Number((await promisify(execFile)(process.execPath, [TIMED_LINK, path, kb, profile], { env })).stdout);
  const row = startTable("Linking `open` aida-testb on one thread", ["linker", "seconds", "times as fast as its peer"]);
  const peerSeconds = new Map<string, number>();
  for (const name of ["spacy", "bi-encoder"]) {
    for (const [line] of (await workspace.runPeer(name))?.matchAll(/^\{.*"aida-testb".*/gm) ?? []) {
      const { peer, seconds } = JSON.parse(line) as { peer: string; seconds: number };
      peerSeconds.set(peer, seconds);
      row(peer, figure(seconds), "");
    }
  }
  const report = (label: string, seconds: number, peer = "", floor = 0): void => {
    const ratio = (peerSeconds.get(peer) ?? NaN) / seconds;
    row(label, figure(seconds), ratio ? figure(ratio) : "");
    check(!(ratio < floor), `${label} is ${floor} times as fast as ${peer}`);
  };
  report("`prior`", await medianOf(3, () => link("prior")));
  report("`fast`", await medianOf(5, () => link("fast")), "spacy", 8);
  report("`balanced`, empty cache", await link("balanced"), "bi-encoder, empty cache", 5);
  report("`balanced`, vectors cached", await link("balanced"), "bi-encoder, vectors cached", 5);
  await link("bsaed");
  report("`bsaed`, vectors cached", await link("bsaed"));
  const args = ["link", "--kb", kb, "--profile", "fast", "--text", "Jordan met Clinton in Washington."];
  const cold = await medianOf(5, async () => (await timed(() => sixhop(args))).seconds);
  report("`fast`, one sentence as a whole command", cold);
  check(cold <= 1, "the first link takes at most a second");
}
