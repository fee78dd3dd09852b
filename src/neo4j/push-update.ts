import { randomUUID } from "node:crypto";
import type { Touched } from "../kb/edit/editor.ts";
import { KnowledgeBase } from "../kb/knowledge-base.ts";
import type { Manifest } from "../kb/manifest.ts";
import { type Address, describeAddress } from "./address.ts";
import { ALIASES, type Batching, ENTITIES, LINKS, type Stamped } from "./batches.ts";
import { Connection, type Run } from "./connection.ts";
import { writeFiles } from "./files.ts";
import { aliasItem, Digest, entityItem, type Item, linksItem, stampOf, typeTree } from "./items.ts";
import { findMark, GRAPH_FORMAT, type Mark, markOf } from "./mark.ts";
import { type PushOptions, type PushReport, pushKb } from "./push.ts";
import { query } from "./queries.ts";
import { scanAliases, scanEntities } from "./scan.ts";

/** More than this is too much for one transaction. */
const MAX_TOUCHED = 20_000;

/** Two versions in one directory, and all in which they may differ. */
export interface Change {
  directory: string;
  previous: Manifest;
  manifest: Manifest;
  touched: Touched;
}

/** How the items of one kind differ between two versions. */
class Difference<Kind extends Item> {
  readonly written: Stamped<Kind>[] = [];
  readonly removed: string[];
  /** What each of those was before; null where there was none. */
  readonly oldStamps = new Map<string, bigint | null>();
  readonly #batching: Batching<Kind>;

  constructor(batching: Batching<Kind>, before: Kind[], after: Kind[]) {
    const old = new Map(before.map((item) => [item.key, stampOf(item)]));
    for (const item of after) {
      const [stamp, oldStamp = null] = [stampOf(item), old.get(item.key)];
      old.delete(item.key);
      if (stamp === oldStamp) continue;
      this.written.push([item, stamp]);
      this.oldStamps.set(item.key, oldStamp);
    }
    for (const [key, stamp] of old) this.oldStamps.set(key, stamp);
    this.removed = [...old.keys()];
    this.#batching = batching;
  }

  get count(): number {
    return this.written.reduce((sum, [item]) => sum + this.#batching.count(item), 0);
  }

  /** Whether Neo4j has these items as the earlier version had them. */
  isAsBefore(found: Item[]): boolean {
    const stamps = new Map(found.map((item) => [item.key, stampOf(item)]));
    return [...this.oldStamps].every(([key, stamp]) => (stamps.get(key) ?? null) === stamp);
  }

  adjust(digest: Digest): void {
    for (const stamp of this.oldStamps.values()) digest.add(stamp && -stamp);
    for (const [, stamp] of this.written) digest.add(stamp);
  }

  /** Gives false if an entity that it needs is missing. */
  async write(run: Run): Promise<boolean> {
    const parameters = this.#batching.parameters(this.written);
    if (this.#batching.name === "entities") await run(query("push/revive"), parameters);
    const [row] = await run<[bigint]>(query(`push/update-${this.#batching.name}`), parameters);
    return !row || row[0] >= this.written.length;
  }
}

/** Rolls the transaction back. */
class Overtaken extends Error {}

/** Sends an update's items in one transaction. Gives nothing if Neo4j turns out not to have the version before. */
async function sendChange(
  connection: Connection,
  mark: Mark,
  [before, after]: KnowledgeBase[],
  touched: Touched,
): Promise<PushReport | undefined> {
  const between = <Kind extends Item>(
    batching: Batching<Kind>,
    itemsIn: (kb: KnowledgeBase) => Kind[],
  ): Difference<Kind> => new Difference(batching, itemsIn(before), itemsIn(after));
  const entities = between(ENTITIES, (kb) =>
    [...touched.entities].flatMap((id) => kb.tables.numberOf(id) ?? []).map((number) => entityItem(kb, number)),
  );
  const aliases = between(ALIASES, (kb) =>
    [...touched.keys].flatMap((key) => kb.spellings(key).flatMap((spelling) => aliasItem(kb, spelling) ?? [])),
  );
  const links = between(LINKS, (kb) =>
    Array.from(touched.sources, (key) => {
      const number = kb.tables.numberOf(key);
      return number === undefined
        ? { key, targets: [] }
        : linksItem(kb, number, kb.tables.neighbours("forward", number));
    }),
  );

  const found: [Item[], Item[], Item[]] = [[], [], []];
  for await (const batch of scanEntities(connection, {
    keys: [...entities.oldStamps.keys(), ...links.oldStamps.keys()],
  })) {
    for (const pair of batch) pair.forEach(({ item }, kind) => found[kind].push(item));
  }
  for await (const batch of scanAliases(connection, { keys: [...aliases.oldStamps.keys()] }))
    found[2].push(...batch.map(({ item }) => item));
  const differences = [entities, links, aliases];
  if (!differences.every((difference, kind) => difference.isAsBefore(found[kind]))) return undefined;

  const digest = new Digest(mark.digest);
  for (const difference of differences) difference.adjust(digest);
  const revision = randomUUID();
  const write = async (run: Run): Promise<void> => {
    const held = await run(query("push/begin"), { previous: mark.revision, revision, format: GRAPH_FORMAT });
    if (held.length === 0) throw new Overtaken();
    await run(query("push/types"), { rows: typeTree(entities.written.flatMap(([{ types }]) => types)) });
    for (const difference of differences) if (!(await difference.write(run))) throw new Overtaken();
    await run(query("push/remove-aliases"), { rows: aliases.removed });
    await run(query("push/remove-entities"), { rows: entities.removed });
    const used = typeTree((await run<[string]>(query("push/used-types"))).flat());
    await run(query("push/remove-types"), { paths: used.map(({ path }) => path) });
    await writeFiles(run, after);
    await run(query("push/finish"), { properties: markOf(after.manifest, String(digest)) });
  };
  try {
    await connection.write(write);
  } catch (error) {
    if (error instanceof Overtaken) return undefined;
    throw error;
  }
  return {
    address: describeAddress(connection.address),
    version: after.manifest.version,
    revision,
    written: { entities: entities.count, links: links.count, aliases: aliases.count },
    removed: { entities: entities.removed.length, aliases: aliases.removed.length },
  };
}

/** Brings Neo4j to a new version. From the one before, that costs only what changed; from any other, it is a push. */
export function pushUpdate(
  address: Address,
  { directory, previous, manifest, touched }: Change,
  options: PushOptions,
): Promise<PushReport> {
  return Connection.using(address, (connection) =>
    KnowledgeBase.using({ directory, manifest }, async (after) => {
      const mark = await findMark(connection);
      const isSmall = touched.entities.size + touched.sources.size + touched.keys.size <= MAX_TOUCHED;
      const sent =
        isSmall && mark?.whole && mark.version === previous.version
          ? await KnowledgeBase.using({ directory, manifest: previous }, (before) =>
              sendChange(connection, mark, [before, after], touched),
            )
          : undefined;
      return sent ?? pushKb(connection, after, options);
    }),
  );
}
