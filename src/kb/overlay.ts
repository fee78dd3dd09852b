import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Direction } from "../graph/link-graph.ts";
import type { KbCounts } from "./manifest.ts";
import type { TableName } from "./store.ts";

const OVERLAY_FILE = "overlay.json";

/** For each node, the neighbours that it has gained (true) and lost (false). */
export type LinkChanges = Map<number, Map<number, boolean>>;

type Key = string | number;

interface Saved {
  base: KbCounts;
  nodeCount: number;
  rows: [TableName, [Key, string | null][]][];
  terms: [number, number][];
  links: [source: number, target: number, isPresent: boolean][];
}

/** What updates have changed since a base was built. A new entity takes the next number, and a deleted one leaves a gap. */
export class Overlay {
  /** The counts of the base alone. */
  readonly base: KbCounts;
  nodeCount: number;
  /** Rows that stand in for the base's, as JSON; null for a deleted one. */
  readonly rows: Record<TableName, Map<Key, string | null>> = {
    entities: new Map(),
    ids: new Map(),
    aliases: new Map(),
    keys: new Map(),
  };
  /** For each term, how many more entities have it. */
  terms = new Map<number, number>();
  readonly links: Record<Direction, LinkChanges> = { forward: new Map(), backward: new Map() };

  constructor(base: KbCounts) {
    this.base = base;
    this.nodeCount = base.entities;
  }

  static read(folder: string): Overlay {
    const { base, nodeCount, rows, terms, links } = JSON.parse(
      readFileSync(join(folder, OVERLAY_FILE), "utf8"),
    ) as Saved;
    const overlay = new Overlay(base);
    overlay.nodeCount = nodeCount;
    for (const [table, entries] of rows) overlay.rows[table] = new Map(entries);
    overlay.terms = new Map(terms);
    for (const link of links) overlay.changeLink(...link);
    return overlay;
  }

  /** About the number of entities that would take as much room. */
  get size(): number {
    let links = 0;
    for (const changes of this.links.forward.values()) links += changes.size;
    return this.rows.entities.size + this.rows.aliases.size / 2 + links / 10;
  }

  set(table: TableName, key: Key, value: unknown): void {
    this.rows[table].set(key, value === undefined ? null : JSON.stringify(value));
  }

  /** Adds a link that is absent, or removes one that is present. */
  changeLink(source: number, target: number, isPresent: boolean): void {
    const note = (side: LinkChanges, node: number, neighbour: number): void => {
      const changes = side.get(node) ?? new Map<number, boolean>();
      if (!changes.delete(neighbour)) changes.set(neighbour, isPresent);
      side.set(node, changes);
    };
    note(this.links.forward, source, target);
    note(this.links.backward, target, source);
  }

  write(folder: string): void {
    const saved: Saved = {
      base: this.base,
      nodeCount: this.nodeCount,
      rows: Object.entries(this.rows).map(([table, rows]) => [table as TableName, [...rows]]),
      terms: [...this.terms],
      links: [...this.links.forward].flatMap(([source, changes]) =>
        Array.from(changes, ([target, isPresent]): Saved["links"][number] => [source, target, isPresent]),
      ),
    };
    writeFileSync(join(folder, OVERLAY_FILE), JSON.stringify(saved));
  }
}

/** How many neighbours some changes add, less those that they remove. */
export function growthOf(changes: Map<number, boolean> | undefined): number {
  let growth = 0;
  for (const isPresent of changes?.values() ?? []) growth += isPresent ? 1 : -1;
  return growth;
}
