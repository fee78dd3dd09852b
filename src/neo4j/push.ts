import { KbError } from "../errors.ts";
import { degree } from "../graph/link-graph.ts";
import type { OnProgress } from "../kb/build/report.ts";
import { readLog } from "../kb/edit/log.ts";
import type { KnowledgeBase } from "../kb/knowledge-base.ts";
import { trainedPaths } from "../kb/weights-file.ts";
import { describeAddress } from "./address.ts";
import { ALIASES, ENTITIES, LINKS } from "./batches.ts";
import type { Connection } from "./connection.ts";
import { DifferenceWriter } from "./difference-writer.ts";
import { listTrained, readUpdates, writeFiles } from "./files.ts";
import { aliasItems, entityItem, itemsOf, type LinksItem, linksItem, typeTree } from "./items.ts";
import { findMark, type Mark, markOf } from "./mark.ts";
import { PushWriter } from "./push-writer.ts";
import { query } from "./queries.ts";
import { Survey } from "./survey.ts";

export interface PushOptions {
  /** Overwrite edits that were made in Neo4j and that this KB does not have. */
  force?: boolean;
  /** @internal Forget the updates that Neo4j has and this KB lacks. */
  discardEdits?: boolean;
  onProgress?: OnProgress;
}

export interface PushReport {
  /** The KB's URL, without a password. */
  address: string;
  version: string;
  revision: string;
  /** An entity's links are written together, and so are an alias's senses. */
  written: { entities: number; links: number; aliases: number };
  removed: { entities: number; aliases: number };
}

/** Whether somebody changed the graph since sixhop wrote it. A deleted node shows only in the sum of the stamps. */
function isEdited(survey: Survey, mark: Mark | undefined): boolean {
  return survey.edited.size > 0 || (mark?.whole === true && mark.digest !== String(survey.stamped));
}

/** The links of each entity, and none for each that is to go. */
function* linksItems(kb: KnowledgeBase, { links }: Survey): Iterable<LinksItem> {
  for (const number of kb.tables.numbers()) {
    if (!links.isEmpty || degree(kb.graph.forward, number) > 0) yield linksItem(kb, number);
  }
  for (const key of links.surplus) yield { key, targets: [] };
}

function* typesOf(kb: KnowledgeBase): Iterable<string> {
  for (const { types } of itemsOf(kb, entityItem)) yield* types;
}

/** Refuses a push that would undo somebody's update or training. */
async function checkHasUpdates(connection: Connection, { directory, manifest }: KnowledgeBase): Promise<void> {
  const own = new Set(readLog(directory, manifest).map(({ id }) => id));
  const lacking = (await readUpdates(connection)).filter(({ id }) => !own.has(id));
  const trained = trainedPaths(directory, manifest);
  const unknown = (await listTrained(connection)).find((file) => !trained.has(file));
  if (lacking.length === 0 && !unknown) return;
  const what =
    lacking.length > 0
      ? `updates that this KB lacks (such as to ${lacking[0].edits[0].id})`
      : `trained weights that this KB lacks (${unknown})`;
  throw new KbError(
    `${describeAddress(connection.address)} has ${what}; "sixhop pull" gives a KB that has them, or overwrite them with --force`,
  );
}

/**
 * Makes a KB in Neo4j equal to a local one, by writing only what differs. So a second push resumes the first.
 * @internal
 */
export async function pushKb(
  connection: Connection,
  kb: KnowledgeBase,
  options: PushOptions = {},
): Promise<PushReport> {
  const { force = false, onProgress = () => {} } = options;
  const { version, counts, origin } = kb.manifest;
  const address = describeAddress(connection.address);
  const mark = await findMark(connection);
  if (mark && !force && !options.discardEdits) await checkHasUpdates(connection, kb);
  await connection.ensureSchema("keys");
  const writer = new PushWriter(connection, mark);
  // An unfinished push may still be running, and would outdate the survey.
  if (mark && !mark.whole) await writer.begin();
  const survey = await Survey.take(connection, kb, onProgress);
  const hasEdits = isEdited(survey, mark);
  if (hasEdits && !force && origin?.digest !== String(survey.actual) && mark?.overwriting !== version) {
    const examples = survey.edited.size > 0 ? `such as to ${[...survey.edited].join(", ")}` : "a node was deleted";
    const advice = mark?.whole
      ? '"sixhop pull" gives a KB that has them'
      : "a KB that is partly pushed cannot be pulled, so note them";
    throw new KbError(
      `${address} has edits that were not pulled into this KB (${examples}); ${advice}, or overwrite them with --force`,
    );
  }
  if (hasEdits) writer.overwriting = version;

  const push = new DifferenceWriter(writer, counts, onProgress);
  const tree = typeTree(new Set(typesOf(kb)));
  const returning = (await connection.read<[string]>(query("push/retired"))).flat().filter((id) => kb.has(id));
  for (const id of returning) survey.entities.add(id, null, true);

  const isUnchanged = mark?.whole && mark.version === version && !hasEdits;
  if (!isUnchanged) await push.sendRows("types", tree);
  const entities = await push.sendItems(ENTITIES, itemsOf(kb, entityItem), survey.entities);
  const aliases = await push.sendItems(ALIASES, aliasItems(kb), survey.aliases);
  // The server fills this index while it takes the links.
  await connection.ensureSchema("search");
  const links = await push.sendItems(LINKS, linksItems(kb, survey), survey.links);
  await push.sendRows("remove-aliases", survey.aliases.surplus);
  await push.sendRows("remove-entities", survey.entities.surplus);
  onProgress({ stage: "indexing" });
  await connection.read(query("push/await-search"));
  if (!isUnchanged) {
    await writer.send(async (run) => {
      await run(query("push/remove-types"), { paths: tree.map(({ path }) => path) });
      await writeFiles(run, kb);
      await run(query("push/finish"), { properties: markOf(kb.manifest, String(push.digest)) });
    });
    await writer.settle();
  }
  const removed = { entities: survey.entities.surplus.length, aliases: survey.aliases.surplus.length };
  return {
    address,
    version,
    revision: isUnchanged ? mark.revision : writer.revision,
    written: { entities, links, aliases },
    removed,
  };
}
