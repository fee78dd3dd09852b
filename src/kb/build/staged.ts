// The flat files between an import's reading and its joins.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { JOIN_PARTS } from "./parts.ts";
import { type Omission, Omissions } from "./report.ts";
import type { Workbench } from "./workbench.ts";

/** Each kind of JSON Lines file, with its columns as DuckDB reads them. `serial` is a record's place in the input. */
const COLUMNS = {
  records: `serial: 'INTEGER', kind: 'VARCHAR', id: 'VARCHAR', name: 'VARCHAR', target: 'VARCHAR', place: 'VARCHAR',
    description: 'VARCHAR', popularity: 'DOUBLE', url: 'VARCHAR', other_fields: 'VARCHAR'`,
  parts: `serial: 'INTEGER', id: 'VARCHAR', name: 'VARCHAR', place: 'VARCHAR', lead: 'VARCHAR', details: 'VARCHAR',
    popularity: 'DOUBLE', url: 'VARCHAR'`,
  aliases: "serial: 'INTEGER', id: 'VARCHAR', text: 'VARCHAR', count: 'DOUBLE', occurrences: 'DOUBLE'",
  links: "serial: 'INTEGER', targets: 'VARCHAR[]', anchors: 'VARCHAR[]'",
  references: "serial: 'INTEGER', id: 'VARCHAR', names: 'VARCHAR[]'",
  pairs: "source: 'VARCHAR', target: 'VARCHAR'",
  items:
    "serial: 'INTEGER', id: 'VARCHAR', label: 'VARCHAR', classes: 'VARCHAR[]', superclasses: 'VARCHAR[]', page: 'VARCHAR'",
} as const;

/** `texts` holds each article's serial, a space, its text and `TEXT_END`, which XML does not allow within it. */
export type StagedKind = keyof typeof COLUMNS | "texts";

export const TEXT_END = "\0";
export const NAME_SAMPLE_SIZE = 10_000;

/** What some reading has put into a folder. It is plain data, so that it can cross threads and be saved. */
export interface Staged {
  /** By the name of each file, which is its kind, a dot and its writer. */
  sizes: Record<string, number>;
  /** The first entities, to tell the KB's language by. */
  sample: [name: string, description: string][];
  omissions: Omission[];
}

export const NOTHING_STAGED: Staged = { sizes: {}, sample: [], omissions: [] };

export function merged(earlier: Staged, later: Staged): Staged {
  const omissions = new Omissions();
  omissions.merge([...earlier.omissions, ...later.omissions]);
  return {
    sizes: { ...earlier.sizes, ...later.sizes },
    sample: earlier.sample.concat(later.sample).slice(0, NAME_SAMPLE_SIZE),
    omissions: omissions.list(),
  };
}

export function stagedPaths(folder: string, { sizes }: Staged, kind: string): string[] {
  return Object.keys(sizes).flatMap((file) => (file.startsWith(`${kind}.`) ? join(folder, file) : []));
}

/** Makes each kind of file the view `staged_KIND`. */
export async function attachStaged(workbench: Workbench, folder: string, staged: Staged): Promise<void> {
  const empty = join(folder, "empty");
  writeFileSync(empty, "");
  for (const [name, columns] of Object.entries(COLUMNS)) {
    const paths = stagedPaths(folder, staged, name);
    await workbench.attach({ name, paths: paths.length > 0 ? paths : [empty], columns });
  }
  if (stagedPaths(folder, staged, "parts").length > 0) await workbench.run(JOIN_PARTS);
}
