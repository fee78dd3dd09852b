import { rmSync } from "node:fs";
import { join } from "node:path";
import { Neo4jServer } from "../scripts/services/neo4j.ts";
import { PathKernel } from "../src/graph/path-kernel.ts";
import { KnowledgeBase } from "../src/kb/knowledge-base.ts";
import { readManifest } from "../src/kb/manifest.ts";
import { addressOf } from "../src/neo4j/address.ts";
import { Connection } from "../src/neo4j/connection.ts";
import { pushKb } from "../src/neo4j/push.ts";
import { documentSets, randomSets, timeSearch } from "./kernel.ts";
import { cypherSearch, mergeKb } from "./neo4j-rivals.ts";
import { check, figure, measured, sixhop, startTable, timed } from "./report.ts";
import type { Workspace } from "./workspace.ts";

type Load = (connection: Connection, kb: KnowledgeBase) => Promise<unknown>;

/** Runs some work on a new, empty server, which the environment then names. */
export async function withNeo4j<T>({ folder }: Workspace, work: (server: Neo4jServer) => Promise<T>): Promise<T> {
  const home = join(folder, "neo4j");
  rmSync(home, { recursive: true, force: true });
  const server = await Neo4jServer.create(home, { settings: { "server.memory.pagecache.size": "6g" } });
  await server.start();
  Object.assign(process.env, server.env, { NEO4J_DATABASE: "" });
  try {
    return await work(server);
  } finally {
    await server.stop("SIGKILL");
    rmSync(home, { recursive: true });
  }
}

async function wipe(connection: Connection): Promise<void> {
  const write = (cypher: string): Promise<bigint[][]> => connection.write((run) => run(cypher));
  for (const [name] of await connection.read<[string]>("SHOW CONSTRAINTS YIELD name"))
    await write(`DROP CONSTRAINT ${name}`);
  for (const name of ["sixhop_names", "sixhop_retired"]) await write(`DROP INDEX ${name}`);
  for (const pattern of ["()-[x]->()", "(x)"]) {
    while ((await write(`MATCH ${pattern} WITH x LIMIT 10000 DELETE x RETURN count(*)`))[0][0] > 0n);
  }
}

/** The time to load `open` into an empty database. Another load comes first, so that Java has compiled its code. */
async function loadSeconds(workspace: Workspace, load: Load): Promise<number> {
  const [warmUp, open] = [await workspace.kb("small"), await workspace.kb("open")];
  return withNeo4j(workspace, () =>
    Connection.using(addressOf(), async (connection) => {
      await KnowledgeBase.using(warmUp, (kb) => load(connection, kb));
      await wipe(connection);
      return (await timed(() => KnowledgeBase.using(open, (kb) => load(connection, kb)))).seconds;
    }),
  );
}

/** `push` against batched MERGE. */
export async function pushSpeed(workspace: Workspace): Promise<void> {
  const row = startTable("Loading `open` into Neo4j", ["how", "seconds"]);
  const own = await loadSeconds(workspace, pushKb);
  row("`push`", figure(own));
  for (const when of ["first", "last"] as const) {
    const rival = await loadSeconds(workspace, (connection, kb) => mergeKb(connection, kb, when));
    row(`\`MERGE\`, with the full-text index made ${when}`, `${figure(rival)} (${figure(rival / own)}×)`);
    if (when === "first") check(rival >= 2 * own, "push is twice as fast as MERGE");
  }
}

/** The kernel against `shortestPath`, and a round trip of `chess`. */
export async function neo4jPaths(workspace: Workspace): Promise<void> {
  const row = startTable("The kernel against Neo4j (ms for 100 candidates)", ["KB", "kernel", "`shortestPath`"]);
  await withNeo4j(workspace, async ({ env }) => {
    for (const name of ["chess", "wikispeedia"]) {
      await Connection.using(addressOf(`${env.NEO4J_URI}#${name}`), async (connection) =>
        KnowledgeBase.using(await workspace.kb(name), async (kb) => {
          await pushKb(connection, kb);
          const sets = name === "chess" ? await documentSets(workspace, kb) : randomSets(kb);
          const [kernel, search] = [new PathKernel(kb.graph), cypherSearch(connection, kb)];
          await timeSearch(search, sets, kernel);
          const rival = await timeSearch(search, sets, kernel);
          const own = await timeSearch((nodes) => kernel.distances(nodes), sets, kernel);
          row(`\`${name}\``, figure(own), `${figure(rival)} (${figure(rival / own)}×)`);
          check(rival >= 50 * own, `the kernel's speed against Neo4j on ${name}`);
        }),
      );
    }
    const pulled = join(workspace.folder, "pulled");
    await sixhop(["pull", "--kb", pulled, "--neo4j", `${env.NEO4J_URI}#chess`]);
    const link = (kb: string): Promise<string> =>
      sixhop(["link", workspace.path("chess", "test"), "--explain", "--kb", kb]);
    const isSame = (await link(pulled)) === (await link(await workspace.kb("chess")));
    console.log(`\n\`chess\`, pushed and pulled, gives ${isSame ? "identical" : "different"} output.`);
    check(isSame, "a pulled KB links as the original");
    rmSync(pulled, { recursive: true });
  });
}

/** A push and a pull of the large KB, as whole commands. */
export async function largeRoundTrip(workspace: Workspace): Promise<void> {
  const [large, pulled] = [await workspace.kb("large"), join(workspace.folder, "pulled")];
  const row = startTable("The `large` KB through Neo4j", ["command", "seconds", "peak private memory (MB)"]);
  await withNeo4j(workspace, async () => {
    for (const [command, kb] of Object.entries({ push: large, pull: pulled })) {
      const { seconds, megabytes } = await measured([command, "--kb", kb]);
      row(`\`${command}\``, figure(seconds), figure(megabytes));
    }
  });
  check(readManifest(pulled).version === readManifest(large).version, "the pulled KB is the pushed version");
  rmSync(pulled, { recursive: true });
}
