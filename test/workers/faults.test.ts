import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "@jest/globals";
import { runWithFaults } from "../../bench/faults.ts";
import { push } from "../../src/neo4j.ts";
import { CLI, exampleLines, fromLines, kbOf, scratch, sixhop } from "../support/fixtures.ts";
import { cypher, ownServer } from "../support/neo4j.ts";
import { inputOf } from "../support/queue.ts";

test("through killed workers, submitter, Redis and Neo4j, every result arrives once and stands once", async () => {
  const documents = 21_000;
  const [directory, input, output] = [
    await kbOf(exampleLines("en/entities.jsonl")),
    inputOf(documents),
    join(scratch(), "out.jsonl"),
  ];
  const expected = (await sixhop(["link", input, "--kb", directory])).stdout;
  const [neo4j, kb] = await ownServer();
  await neo4j.start();
  try {
    await push(directory, { neo4j: kb });
    const { faults, status } = await runWithFaults({
      cli: CLI,
      kb,
      neo4j,
      input,
      documents,
      output,
      folder: scratch(),
    });
    expect(status).toBe(0);
    expect(Object.values(faults).filter((done) => done > 0 && done < documents)).toHaveLength(5);
    expect(readFileSync(output, "utf8") === expected).toBe(true);
    const recorded = await cypher(
      kb,
      "MATCH (d:SixhopDocument) RETURN d.id, COLLECT { MATCH (d)-->(e) RETURN e.id ORDER BY e.id } ORDER BY toInteger(d.id)",
    );
    expect(recorded).toEqual(
      fromLines(expected).map(({ id, mentions }) => [
        String(id),
        [...new Set<string>(mentions.flatMap(({ entity }) => entity ?? []))].sort(),
      ]),
    );
  } finally {
    await neo4j.stop("SIGKILL");
  }
});
