import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, readdirSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { expect, test } from "@jest/globals";
import * as fc from "fast-check";
import { importFiles, update, updateFromFiles } from "../../importers/index.ts";
import { neighbours } from "../../src/graph/link-graph.ts";
import { Linker, pack } from "../../src/index.ts";
import { KnowledgeBase } from "../../src/kb/knowledge-base.ts";
import { readManifest } from "../../src/kb/manifest.ts";
import { locateKb } from "../../src/sources/source.ts";
import { termsOf } from "../../src/text/terms.ts";
import { afterUpdates, histories } from "../support/edits.ts";
import {
  CLI,
  contents,
  example,
  exampleLines,
  file,
  fromLines,
  kbOf,
  scratch,
  senses,
  sixhop,
  stored,
  toLines,
} from "../support/fixtures.ts";

const ENTITIES = exampleLines("en/entities.jsonl");
const bases = (kb) => readdirSync(join(kb, "bases"));

async function linked(kb, text, options = {}) {
  const linker = await Linker.open(kb);
  return (await linker.link(text, options).finally(() => linker.close())).mentions;
}
const entitiesIn = async (kb, text) => (await linked(kb, text)).map(({ entity }) => entity);

/** All that a reader can tell of a KB, without its numbering. */
async function everything(directory) {
  const rest = await KnowledgeBase.using(directory, (kb) => {
    const { tables, graph, manifest } = kb;
    const idOf = (number) => tables.label(number)[0];
    const aliases = Array.from(tables.allSpellings(), ([text, occurrences, all]) =>
      JSON.stringify([text, occurrences, all.map(([entity, ...sense]) => `${idOf(entity)} ${sense.join()}`).sort()]),
    );
    const byEntity = Array.from(tables.numbers(), (number) =>
      JSON.stringify([
        idOf(number),
        Array.from(neighbours(graph.backward, number), idOf).sort(),
        tables.keysOf(number).sort(),
      ]),
    );
    const terms = termsOf("Ada Bo red fox hen 李白", kb.folding).hashes.map((term) => kb.documentFrequency(term));
    return { counts: manifest.counts, aliases: aliases.sort(), byEntity: byEntity.sort(), terms };
  });
  const links = await linked(directory, "Ada met Bo, Cy Ada, Di and 李白 about a red hen.", { explain: true });
  // Of paths that are equally short, the numbering picks the one that is shown.
  const withoutPaths = (key, value) => (["forward", "backward"].includes(key) ? value?.length : value);
  return { ...rest, entities: await contents(directory), links: JSON.parse(JSON.stringify(links, withoutPaths)) };
}

test("updates give what a fresh import of their result gives", async () => {
  await fc.assert(
    fc.property(histories, async ([entities, updates]) => {
      const kb = await kbOf(entities, { language: "en" });
      for (const edits of updates) await update(edits, kb);
      expect(await everything(kb)).toEqual(
        await everything(await kbOf(afterUpdates(entities, updates), { language: "en" })),
      );
    }),
    { numRuns: 25, endOnFailure: true },
  );
});

test("an edit changes only what it names", async () => {
  const kb = await kbOf(ENTITIES);
  const before = (await contents(kb)).get("Michael_Jordan")!;
  const { omissions, manifest } = await update(
    [
      {
        id: "Michael_Jordan",
        add: { aliases: ["His Airness"], links: ["Waco", "Atlantis"], types: ["/legend"] },
        remove: { aliases: ["JORDAN", "Mike"], links: ["Chicago_Bulls"] },
      },
      { id: "Waco", name: "Waco" },
      { id: "Atlantis", delete: true },
    ],
    kb,
  );
  expect((await contents(kb)).get("Michael_Jordan")).toEqual({
    ...before,
    types: ["/legend", ...before.types],
    links: [...before.links.filter((id) => id !== "Chicago_Bulls"), "Waco"],
  });
  expect(await senses(kb, "Jordan")).toEqual({ Jordan: 40 });
  expect(await entitiesIn(kb, "They cheered His Airness in Waco.")).toEqual(["Michael_Jordan", "Waco"]);
  expect(omissions.map(({ examples }) => examples[0])).toEqual([
    '"Mike" of Michael_Jordan at edits[0]',
    "Atlantis at edits[2]",
    "Michael_Jordan → Atlantis",
  ]);
  expect(manifest.updates).toBe(1);
});

test("a forbidden text never reaches its entity, not as its name or its surname, until it is allowed", async () => {
  const kb = await kbOf(ENTITIES);
  const text = "Michael Jordan flew to Dallas. Jordan liked it.";
  await update(
    [
      { id: "Dallas", forbid: ["DALLAS"] },
      { id: "Michael_Jordan", forbid: ["Jordan"] },
    ],
    kb,
  );
  expect((await entitiesIn(kb, text)).filter((entity) => entity === "Dallas" || entity === "Michael_Jordan")).toEqual([
    "Michael_Jordan",
  ]);
  await update(
    [
      { id: "Dallas", allow: ["Dallas"] },
      { id: "Michael_Jordan", allow: ["jordan"] },
    ],
    kb,
  );
  expect(await entitiesIn(kb, text)).toEqual(["Michael_Jordan", "Dallas", "Michael_Jordan"]);
});

test("the command reads JSON Lines and tables", async () => {
  const kb = await kbOf(ENTITIES);
  const files = [
    file("a.jsonl", toLines([{ id: "Waco", name: "Waco" }])),
    file("b.csv", "\ufeffID;Description;Add aliases;Delete\r\nWaco;A city.;Wacko|W-Town;\r\nPetra;;;Yes\r\n"),
    file("c.csv", "source,target,delete\nWaco,Dallas,\nOracle,United_States,x\n"),
  ];
  const { stdout, stderr } = await sixhop(["update", ...files, "--kb", kb]);
  expect(fromLines(stdout)).toMatchObject([{ edits: 5, updates: 1 }]);
  expect(stderr).toContain("+0 entities");
  const entities = await contents(kb);
  expect(entities.get("Waco")).toMatchObject({ description: "A city.", links: ["Dallas"] });
  expect([entities.has("Petra"), entities.get("Oracle")?.links.includes("United_States")]).toEqual([false, false]);
});

test.each([
  [{ id: "Atlantis", description: "Lost." }, 'e.jsonl:2: the KB has no id "Atlantis"'],
  [{ id: "Troy", delet: true }, 'e.jsonl:2: Unrecognized key: "delet"'],
  [{ id: "Troy", add: { aliases: "Ilion" } }, "e.jsonl:2: add.aliases: expected array"],
])("one bad edit stops all of them (%#)", async (edit, message) => {
  const kb = await kbOf(ENTITIES);
  const manifest = readManifest(kb);
  await expect(updateFromFiles([file("e.jsonl", toLines([{ id: "Petra", delete: true }, edit]))], kb)).rejects.toThrow(
    message,
  );
  expect([readManifest(kb), bases(kb)]).toEqual([manifest, [manifest.base]]);
});

test("updates survive an import and a pack, until they are discarded", async () => {
  const kb = await kbOf(ENTITIES);
  await update(
    [
      { id: "Waco", name: "Waco" },
      { id: "Troy", description: "Gone soon." },
    ],
    kb,
  );
  await update([{ id: "Dallas", delete: true }], kb);
  const next = [
    file("e.jsonl", toLines([...ENTITIES.filter(({ id }) => id !== "Troy"), { id: "Tulsa", name: "Tulsa" }])),
  ];
  const { replayed, omissions } = await importFiles(next, kb, { encoder: "none" });
  expect([replayed, omissions.at(-1)]).toEqual([
    2,
    { reason: "edits of ids that the KB lacks", count: 1, examples: ["Troy"] },
  ]);
  const packed = join(scratch(), "kb.pack");
  await pack(kb, packed);
  for (const source of [kb, packed])
    expect([...(await contents(await locateKb(source))).keys()].filter((id) => /Waco|Dallas|Tulsa/.test(id))).toEqual([
      "Tulsa",
      "Waco",
    ]);
  await expect(update([{ id: "Waco", delete: true }], packed)).rejects.toThrow("a pack never changes");
  await importFiles(next, kb, { encoder: "none", discardEdits: true });
  expect([await senses(kb, "Waco"), readManifest(kb).updates]).toEqual([{}, undefined]);
});

test("a link may come before its source, and a rename does not bring back what an import dropped", async () => {
  const kb = await kbOf(ENTITIES);
  const edits = [
    { source: "Waco", target: "Dallas" },
    { source: "Waco", target: "Petra" },
    { source: "Atlantis", target: "Troy" },
    { id: "Waco", name: "Waco" },
    { id: "Troy", name: "Ilion" },
  ];
  expect((await updateFromFiles([file("e.jsonl", toLines(edits))], kb)).omissions).toMatchObject([
    { reason: "links whose source is no entity" },
  ]);
  await importFiles([file("e.jsonl", toLines(ENTITIES.filter(({ id }) => id !== "Troy")))], kb, { encoder: "none" });
  const entities = await contents(kb);
  expect([entities.get("Waco")?.links, entities.has("Troy")]).toEqual([["Dallas", "Petra"], false]);
  await expect(updateFromFiles([file("e.csv", "name,add aliases\nWaco,W")], kb)).rejects.toThrow(
    'with the column "id"',
  );
});

test("a large overlay goes into a new base, and its updates are still remembered", async () => {
  const kb = await kbOf(ENTITIES);
  const { base } = readManifest(kb);
  const added = Array.from({ length: 2100 }, (_, i) => ({ id: `n${i}`, name: `New ${i}`, links: ["Troy"] }));
  expect(await update(added.slice(0, 10), kb)).toMatchObject({ isCompacted: false, manifest: { base } });
  const { manifest, isCompacted } = await update(added.slice(10), kb);
  expect([isCompacted, manifest.base]).toEqual([true, readManifest(await kbOf([...ENTITIES, ...added])).base]);
  expect((await importFiles([example("en/entities.jsonl")], kb, { encoder: "none" })).manifest).toEqual(manifest);
});

test("a reader stays on its version, which goes when the reader does", async () => {
  const kb = await kbOf(ENTITIES);
  await update([{ id: "Waco", name: "Waco" }], kb);
  const linker = await Linker.open(kb);
  await update([{ id: "Waco", delete: true }], kb);
  expect([(await linker.link("We met in Waco.")).mentions[0].entity, bases(kb).length]).toEqual(["Waco", 3]);
  await linker.close();
  expect(bases(kb)).toHaveLength(2);
});

test("a second writer is refused, and updates made together all count", async () => {
  const kb = await kbOf(ENTITIES);
  const child = spawn(process.execPath, [CLI, "import", "-", "--kb", kb]);
  while (bases(kb).length === 1) await setTimeout(20);
  await expect(update([{ id: "a", name: "A" }], kb)).rejects.toThrow(`process ${child.pid} on`);
  child.kill("SIGKILL");
  await once(child, "exit");
  await Promise.all([..."abc"].map((id) => update([{ id, name: id }], kb)));
  expect(readManifest(kb)).toMatchObject({ updates: 3, counts: { entities: ENTITIES.length + 3 } });
});

test("a writer on another machine counts as dead once it has been silent", async () => {
  const kb = await kbOf(ENTITIES);
  const lease = file("leases/writer@1@elsewhere@00", "", kb);
  await expect(update([{ id: "a", name: "A" }], kb)).rejects.toThrow("process 1 on elsewhere is writing");
  utimesSync(lease, 0, 0);
  expect((await update([{ id: "a", name: "A" }], kb)).manifest.updates).toBe(1);
});

test("a KB of format 1 opens whole, under its own version, and can be updated", async () => {
  // Release 0.1.0 packed it from these entities.
  const entities = [
    {
      id: "Q90",
      name: "Paris (city)",
      description: "Capital of France.",
      aliases: [{ text: "Paname", count: 2, occurrences: 9 }],
      types: ["/location/city"],
      links: ["Q142"],
      url: "https://wiki.example/Paris",
    },
    { id: "Q142", name: "France", popularity: 7 },
  ];
  const [old, fresh, kb] = [stored("kb-1.pack"), await kbOf(entities), scratch()];
  expect(await linked(old, "Paname is in France.", { explain: true })).toEqual(
    await linked(fresh, "Paname is in France.", { explain: true }),
  );
  expect(readManifest(await locateKb(old)).version).toBe("680f24ccfa75b0b2");
  cpSync(await locateKb(old), kb, { recursive: true });
  for (const directory of [kb, fresh]) await update([{ id: "Q90", name: "Lutetia" }], directory);
  expect(await everything(kb)).toEqual(await everything(fresh));
});
