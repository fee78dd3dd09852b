import { readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { peakDuring, privateMegabytes } from "./memory.ts";
import { check, figure, quantile, sixhop, startTable, timed } from "./report.ts";
import { linkInBatches, type Served, together, withServer } from "./served.ts";
import { cycled, sentencesOf, writeInput } from "./texts.ts";
import type { Workspace } from "./workspace.ts";

const LATENCY_SECONDS = 5;
const [OVERLOAD_MINUTES, OVERLOAD_CLIENTS] = [10, 1500];

const milliseconds = (seconds: number[], share: number): string => figure(1000 * quantile(seconds, share));

/** The seconds of each request, from clients that each send the next when they have their answer. */
async function latencies({ ask }: Served, bodies: Iterator<string>, clients: number): Promise<number[]> {
  const [seconds, end] = [[] as number[], performance.now() + LATENCY_SECONDS * 1000];
  await together(clients, async () => {
    while (performance.now() < end) {
      const { result, seconds: own } = await timed(() => ask("/api/link", bodies.next().value as string));
      check(result.status === 200, "every request is linked");
      seconds.push(own);
    }
  });
  return seconds;
}

function* endless(documents: unknown[]): Iterator<string> {
  for (;;) for (const document of documents) yield JSON.stringify(document);
}

/** `serve` against `link`, and its latency. */
export async function serveSpeed(workspace: Workspace): Promise<void> {
  const [kb, output] = [await workspace.kb("open"), join(workspace.folder, "output.jsonl")];
  const articles = await workspace.documents("open", "aida-train");
  const sentences = sentencesOf(articles);
  const row = startTable("`serve` in batches (documents a second)", ["work", "profile", "`link`", "`serve`", "ratio"]);
  for (const [label, documents, profile] of [
    ["sentences", cycled(sentences, 100_000), "fast"],
    ["articles", cycled(articles, 5000), "fast"],
    ["sentences", cycled(sentences, 5000), "balanced"],
    ["articles", cycled(articles, 400), "balanced"],
  ] as const) {
    const args = ["--kb", kb, "--profile", profile];
    const link = (): Promise<string> => sixhop(["link", writeInput(workspace, documents), ...args, "-o", output]);
    // Fills the vector cache.
    if (profile === "balanced") await link();
    const linked = await timed(link);
    const served = await withServer(args, (server) => timed(() => linkInBatches(server, documents)));
    const lines = served.result.map((reply) => reply.slice(1, -1)).join(",");
    check(lines === readFileSync(output, "utf8").trimEnd().replaceAll("\n", ","), "the server's results equal link's");
    const ratio = linked.seconds / served.seconds;
    const rates = [linked, served].map(({ seconds }) => figure(documents.length / seconds));
    row(`${documents.length.toLocaleString("en-US")} ${label}`, `\`${profile}\``, ...rates, ratio.toFixed(2));
    check(ratio >= 0.7, `serve keeps 0.7 of link's speed on ${label}`);
  }

  const columns = ["profile", "clients", "requests a second", "median (ms)", "99th percentile (ms)"];
  const latencyRow = startTable("One sentence a request", columns);
  for (const profile of ["fast", "balanced"]) {
    await withServer(["--kb", kb, "--profile", profile], async (server) => {
      const bodies = endless(sentences.slice(0, 5000));
      await latencies(server, bodies, 16);
      for (const clients of [1, 16, 128]) {
        const { result, seconds } = await timed(() => latencies(server, bodies, clients));
        const figures = [figure(result.length / seconds), milliseconds(result, 0.5), milliseconds(result, 0.99)];
        latencyRow(`\`${profile}\``, String(clients), ...figures);
      }
    });
  }
}

/** More clients than the backlog admits, each of which asks again a second after a refusal. */
export async function overload(workspace: Workspace): Promise<void> {
  const bodies = endless(cycled(await workspace.documents("open", "aida-train"), 946));
  const columns = ["minute", "linked", "503", "other", "503's median (ms)", "`/health`'s slowest (ms)", "peak MB"];
  const row = startTable(`${OVERLOAD_CLIENTS} clients with articles`, columns);
  await withServer(["--kb", await workspace.kb("open")], async ({ ask, pid }) => {
    let minute = { linked: 0, other: 0, refusals: [] as number[], health: [] as number[] };
    let [isOver, sent, answered] = [false, 0, 0];
    const clients = together(OVERLOAD_CLIENTS, async () => {
      while (!isOver) {
        sent++;
        const { result, seconds } = await timed(() => ask("/api/link", bodies.next().value as string).catch(() => {}));
        if (result?.status === 200) minute.linked++;
        else if (result?.status === 503) minute.refusals.push(seconds);
        else minute.other++;
        if (result?.status === 200 || result?.status === 503) answered++;
        if (result?.status !== 200) await setTimeout(1000);
      }
    });
    const peaks: number[] = [];
    while (peaks.length < OVERLOAD_MINUTES) {
      const peak = await peakDuring(setTimeout(60_000), async () => {
        const { seconds } = await timed(() => ask("/health"));
        minute.health.push(seconds);
        return privateMegabytes(pid);
      });
      const { linked, other, refusals, health } = minute;
      const counts = [peaks.push(peak), linked, refusals.length, other].map((count) => count.toLocaleString("en-US"));
      row(...counts, milliseconds(refusals, 0.5), milliseconds(health, 1), figure(peak));
      minute = { linked: 0, other: 0, refusals: [], health: [] };
    }
    isOver = true;
    await clients;
    console.log(`\nOf ${sent} requests, ${answered} got their links or a 503.`);
    check(answered === sent, "every request is answered");
    check(peaks.at(-1)! <= 1.1 * Math.max(...peaks.slice(0, OVERLOAD_MINUTES / 2)), "memory stays flat");
  });
}
