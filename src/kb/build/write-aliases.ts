import { withoutQualifier } from "../../text/names.ts";
import { PhraseTable } from "../../text/phrase-table.ts";
import { keyWords } from "../../text/fold.ts";
import { PHRASES_FILE } from "../arrays.ts";
import { MAX_KEY_BYTES, ORIGIN, type SpellingRow } from "../store.ts";
import type { Build } from "./build-context.ts";
import { countOccurrences } from "./occurrences.ts";
import type { Omission } from "./report.ts";

type StagedSense = [
  key: string,
  text: string,
  entity: number,
  count: number,
  occurrences: number | null,
  origin: number,
];

const SENSES = `
  CREATE VIEW given_aliases AS FROM staged_aliases WHERE serial NOT IN (FROM replaced);
  CREATE TEMP TABLE senses AS
  WITH named AS (
    SELECT name, page, is_entity FROM pages JOIN landings USING (serial)
  ), all_senses(text, serial, count, origin) AS (
    SELECT name, page, 0, ${ORIGIN.given} FROM named WHERE is_entity
    UNION ALL SELECT text, pages.serial, coalesce(count, 0), ${ORIGIN.given} FROM given_aliases JOIN pages USING (id)
    UNION ALL SELECT anchor, target, 1, ${ORIGIN.given} FROM links WHERE anchor <> ''
    -- A disambiguation page, and any redirect to it, lends its title to the entities that it lists.
    UNION ALL SELECT without_qualifier(name), target, 0, ${ORIGIN.given}
      FROM named JOIN links ON source = page WHERE NOT is_entity
    UNION ALL SELECT without_qualifier(name), serial, 0, ${ORIGIN.shortened}
      FROM pages WHERE kind = 'entity' AND right(name, 1) IN (')', '）')
  )
  SELECT text, entity, sum(count)::DOUBLE AS count, min(origin) AS origin
  FROM all_senses JOIN numbers USING (serial) GROUP BY ALL;
  CREATE TEMP TABLE alias_keys AS SELECT text, match_key(text) AS key, occurrences
  FROM (SELECT DISTINCT text FROM senses)
  LEFT JOIN (SELECT text, max(occurrences) AS occurrences FROM given_aliases GROUP BY text) USING (text)`;

const IS_STORABLE = `strlen(key) BETWEEN 1 AND ${MAX_KEY_BYTES} AND length(text) <= ${MAX_KEY_BYTES}`;

const SORTED_SENSES = `
  SELECT key, text, entity, count, occurrences, origin FROM senses JOIN alias_keys USING (text) ORDER BY key, text, entity`;

const countWords = (keys: string): string => `SELECT coalesce(sum(len(string_split(key, ' '))), 0) FROM (${keys})`;

/** Gathers the sorted senses of each key, a few thousand keys at a time. */
async function* spellingsByKey({ workbench }: Build): AsyncIterable<[key: string, spellings: SpellingRow[]][]> {
  let keys: [string, SpellingRow[]][] = [];
  for await (const rows of workbench.rows<StagedSense>(SORTED_SENSES)) {
    for (const [key, text, entity, count, occurrences, origin] of rows) {
      if (keys.at(-1)?.[0] !== key) keys.push([key, []]);
      const spellings = keys.at(-1)![1];
      if (spellings.at(-1)?.[0] !== text) spellings.push([text, occurrences, []]);
      spellings.at(-1)![2].push([entity, count, origin]);
    }
    // The last key may go on in the next rows.
    const unfinished = keys.splice(-1);
    yield keys;
    keys = unfinished;
  }
  yield keys;
}

/** Writes the alias index, and the phrase table that finds its keys in text. */
export async function writeAliases(
  build: Build,
  hasArticles: boolean,
): Promise<{ aliases: number; omission: Omission }> {
  const { workbench, base, folding, onProgress } = build;
  workbench.define("without_qualifier", withoutQualifier);
  workbench.define("match_key", (text) => folding.key(text));
  await workbench.run(SENSES);
  const omission = await workbench.omission(
    `aliases that are blank or over ${MAX_KEY_BYTES} bytes`,
    `SELECT '"' || left(text, 40) || '"' AS example FROM alias_keys WHERE NOT (${IS_STORABLE})`,
  );
  await workbench.run(`DELETE FROM alias_keys WHERE NOT (${IS_STORABLE})`);

  const occurrencesOf = hasArticles
    ? await countOccurrences(build, await workbench.number(countWords("FROM alias_keys")))
    : undefined;
  const phrases = PhraseTable.sizedFor(await workbench.number(countWords("SELECT DISTINCT key FROM alias_keys")));
  const total = await workbench.number("SELECT count(*) FROM senses");
  let aliases = 0;
  for await (const keys of spellingsByKey(build)) {
    for (const [key, spellings] of keys) {
      phrases.add(keyWords(key));
      for (const spelling of spellings) {
        const [text, , senses] = spelling;
        aliases += senses.filter(([, , origin]) => origin === ORIGIN.given).length;
        spelling[1] ??= occurrencesOf?.(text) ?? null;
      }
    }
    base.appendEntries(
      "aliases",
      keys.map(([key, spellings]) => [Buffer.from(key), spellings]),
    );
    onProgress({ stage: "writing aliases", fraction: aliases / total });
  }
  base.appendIntegers(PHRASES_FILE, phrases.slots);
  return { aliases, omission };
}
