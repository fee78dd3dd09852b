import { describeNewerFormat, KbError } from "../errors.ts";
import { KnowledgeBase, type SharedKb } from "../kb/knowledge-base.ts";
import type { Manifest } from "../kb/manifest.ts";
import { describeAddress } from "./address.ts";
import type { Connection } from "./connection.ts";
import { query } from "./queries.ts";

/** Of all that sixhop writes to Neo4j: KBs and recorded runs. */
export const GRAPH_FORMAT = 2n;

const SAMPLE = 100;

/** The properties of a KB's `SixhopKb` node. */
export interface Mark {
  name: string;
  format: bigint;
  /** False from a push's first write to its last. */
  whole: boolean;
  /** New with each push that changes anything. */
  revision: string;
  /** The version that an unfinished push had leave to write over edits. */
  overwriting?: string;
  /** The rest are of the last push that finished. The digest is the sum of its stamps. */
  version?: string;
  digest?: string;
  language?: string;
  encoder?: string;
  entities?: bigint;
}

/** What the mark says of a KB that is whole. */
export function markOf({ version, language, encoder, counts }: Manifest, digest: string): object {
  return { version, language, encoder, digest, entities: BigInt(counts.entities) };
}

export class PartlyPushedError extends KbError {}

export function checkFormat(format: bigint, what: string): void {
  if (format > GRAPH_FORMAT) throw new KbError(describeNewerFormat(what, "graph", format, GRAPH_FORMAT));
}

async function readMarks(connection: Connection): Promise<Mark[]> {
  return (await connection.read<[Mark]>(query("pull/marks"))).map(([mark]) => mark);
}

export async function findMark(connection: Connection): Promise<Mark | undefined> {
  const mark = (await readMarks(connection)).find(({ name }) => name === connection.address.kb);
  if (mark) checkFormat(mark.format, describeAddress(connection.address));
  return mark;
}

/** The mark of a KB that is there and whole. */
export async function readWholeMark(connection: Connection): Promise<Mark> {
  const where = describeAddress(connection.address);
  const mark = await findMark(connection);
  if (mark?.whole) return mark;
  if (mark) throw new PartlyPushedError(`${where} is only partly pushed; wait for that push, or run it again`);
  const names = (await readMarks(connection)).map(({ name }) => `#${name}`);
  const others = names.length > 0 ? `this database has ${names.join(", ")}` : "push one";
  throw new KbError(`there is no KB at ${where}; ${others}, or read your own graph with "sixhop pull --mapping FILE"`);
}

/** Whether some of a KB's most linked entities are there under the same id and name, as in any other version of it. */
async function sharesEntities(connection: Connection, kb: SharedKb): Promise<boolean> {
  const names = await KnowledgeBase.using(kb, ({ tables }) => {
    const labels = new Map<string, string>();
    for (const number of tables.numbers()) if (labels.set(...tables.label(number)).size === SAMPLE) break;
    return labels;
  });
  const rows = await connection.read<[string, string]>(query("record/entity-names"), { ids: [...names.keys()] });
  return rows.some(([id, name]) => names.get(id) === name);
}

/** Checks that results may attach here. Another version will do, unless no name was given and it looks like another KB. */
export async function checkHoldsKb(connection: Connection, kb: SharedKb): Promise<void> {
  const { version } = kb.manifest;
  if ((await readWholeMark(connection)).version === version || connection.address.isNamed) return;
  const own = (await readMarks(connection)).find((mark) => mark.version === version);
  if (own)
    throw new KbError(
      `this KB is #${own.name}, and ${describeAddress(connection.address)} is another; end the Neo4j URL with #${own.name}`,
    );
  if (!(await sharesEntities(connection, kb)))
    throw new KbError(
      `${describeAddress(connection.address)} holds another KB; push this one under a #NAME of its own, and end the Neo4j URL with that`,
    );
}
