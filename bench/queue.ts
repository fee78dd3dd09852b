import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import type { LinkedDocument } from "../src/documents/document.ts";
import { addressOf } from "../src/neo4j/address.ts";
import { Connection } from "../src/neo4j/connection.ts";
import { push } from "../src/neo4j.ts";
import { runWithFaults } from "./faults.ts";
import { withNeo4j } from "./neo4j.ts";
import { queued } from "./queued.ts";
import { CLI, check, figure, sixhop, startTable, timed } from "./report.ts";
import { cycled, sentencesOf, writeInput } from "./texts.ts";
import type { Workspace } from "./workspace.ts";

/** The queue against `link`, two workers against one, and memory as a run grows. */
export async function queueSpeed(workspace: Workspace): Promise<void> {
  const kb = await workspace.kb("open");
  const articles = await workspace.documents("open", "aida-train");
  const [linked, collected] = ["output.jsonl", "collected.jsonl"].map((file) => join(workspace.folder, file));
  const columns = [
    "work",
    "`link`, 1 thread",
    "`link`, 2 threads",
    "1 worker, 1 thread",
    "1 worker, 2 threads",
    "2 workers, 1 thread each",
  ];
  const row = startTable("The queue (documents a second)", columns);
  for (const [kind, documents, count, profile] of [
    ["sentences", sentencesOf(articles), 100_000, "fast"],
    ["articles", articles, 10_000, "fast"],
    ["articles", articles, 1500, "balanced"],
  ] as const) {
    const args = [writeInput(workspace, cycled(documents, count)), "--profile", profile];
    const label = `${kind}, \`${profile}\``;
    const link = async (threads: number): Promise<number> =>
      count /
      (await timed(() => sixhop(["link", ...args, "--kb", kb, "--threads", String(threads), "-o", linked]))).seconds;
    const queue = async (...threads: number[]): Promise<number> => {
      const { seconds } = await queued(workspace, kb, [...args, "-o", collected], threads);
      check(readFileSync(collected).equals(readFileSync(linked)), "the queue's results equal link's");
      return count / seconds;
    };
    // Fills the vector cache.
    if (profile === "balanced") await link(2);
    const rates = [await link(1), await link(2), await queue(1), await queue(2), await queue(1, 1)];
    row(`${count.toLocaleString("en-US")} ${label}`, ...rates.map(figure));
    check(rates[2] >= 0.8 * rates[0] && rates[3] >= 0.8 * rates[1], `the queue keeps 0.8 of link's speed on ${label}`);
    check(rates[4] >= 1.7 * rates[2], `two workers are 1.7 times as fast as one on ${label}`);
  }

  const memoryRow = startTable("The queue's memory (`prior`, `--backlog 16`)", [
    "sentences",
    "seconds",
    "worker (MB)",
    "Redis (MB)",
  ]);
  for (const count of [100_000, 1_000_000]) {
    const args = [
      writeInput(workspace, cycled(sentencesOf(articles), count)),
      "--profile",
      "prior",
      "--backlog",
      "16",
      "-o",
      collected,
    ];
    const { seconds, workerMegabytes, redisMegabytes } = await queued(workspace, kb, args, [2]);
    memoryRow(count.toLocaleString("en-US"), ...[seconds, workerMegabytes, redisMegabytes].map(figure));
  }
}

/** 100,000 documents through every fault, checked against `link` and in Neo4j. */
export async function queueFaults(workspace: Workspace): Promise<void> {
  const documents = 100_000;
  const [directory, output, folder] = ["chess-tfidf", "collected.jsonl", "redis"].map((name) =>
    join(workspace.folder, name),
  );
  await sixhop(["import", ...workspace.sources("chess"), "--kb", directory, "--encoder", "none"]);
  const input = writeInput(workspace, cycled(sentencesOf(await workspace.documents("chess", "test")), documents));
  const expected = await sixhop(["link", input, "--kb", directory]);
  const entitiesOf = (line: string): number =>
    new Set((JSON.parse(line) as LinkedDocument).mentions.flatMap(({ entity }) => entity ?? [])).size;
  const links = expected
    .trimEnd()
    .split("\n")
    .reduce((sum, line) => sum + entitiesOf(line), 0);
  rmSync(folder, { recursive: true, force: true });
  await withNeo4j(workspace, async (neo4j) => {
    await push(directory);
    const run = { cli: CLI, kb: neo4j.env.NEO4J_URI, neo4j, input, documents, output, folder };
    const { result, seconds } = await timed(() => runWithFaults(run));
    const row = startTable("Faults in one run", ["fault", "documents done by then"]);
    for (const [fault, done] of Object.entries(result.faults)) row(fault, done.toLocaleString("en-US"));
    const counts = "RETURN COUNT { (:SixhopDocument) }, COUNT { ()-[:MENTIONS_ENTITY]->() }";
    const [[recorded, mentioned]] = await Connection.using(addressOf(), (connection) =>
      connection.read<bigint[]>(counts),
    );
    const isSame = result.status === 0 && readFileSync(output, "utf8") === expected;
    console.log(`\nAfter ${figure(seconds)} s, the output ${isSame ? "equals" : "differs from"} link's.`);
    console.log(`Neo4j has ${recorded} of ${documents} documents, and ${mentioned} of ${links} links.`);
    check(isSame && Number(recorded) === documents && Number(mentioned) === links, "every result arrives exactly once");
  });
}
