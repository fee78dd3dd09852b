import { PhraseTable } from "../../text/phrase-table.ts";
import { keyWords } from "../../text/fold.ts";
import { PHRASES_FILE } from "../arrays.ts";
import { entityKey, MAX_KEY_BYTES, ORIGIN, type SpellingRow } from "../store.ts";
import type { Build } from "./build-context.ts";
import { countOccurrences, type Texts } from "./occurrences.ts";
import type { Omission } from "./report.ts";

type StagedSense = [
  key: string,
  text: string,
  entity: number,
  count: number,
  occurrences: number | null,
  origin: number,
];

// A sense is its entity's own if its name alone would give it.
const SENSES = `
  CREATE VIEW given_aliases AS FROM staged_aliases WHERE serial NOT IN (FROM dropped);
  CREATE TEMP TABLE senses AS
  WITH named AS (
    SELECT serial, name, page, is_entity FROM pages JOIN landings USING (serial)
  ), all_senses(text, serial, count, origin, is_own) AS (
    SELECT name, page, 0, ${ORIGIN.given}, serial = page FROM named WHERE is_entity
    UNION ALL SELECT text, pages.serial, coalesce(count, 0), ${ORIGIN.given}, false FROM given_aliases JOIN pages USING (id)
    UNION ALL SELECT anchor, target, 1, ${ORIGIN.given}, false FROM links WHERE anchor <> ''
    -- A disambiguation page, and any redirect to it, lends its title to the entities that it lists.
    UNION ALL SELECT without_qualifier(name), target, 0, ${ORIGIN.given}, false
      FROM named JOIN links ON source = page WHERE NOT is_entity
    UNION ALL SELECT without_qualifier(name), serial, 0, ${ORIGIN.shortened}, true
      FROM pages WHERE kind = 'entity' AND right(name, 1) IN (')', '）')
  )
  SELECT text, entity, sum(count)::DOUBLE AS count, min(origin) AS origin, bool_or(is_own) AS is_own
  FROM all_senses JOIN numbers USING (serial) GROUP BY ALL;
  CREATE TEMP TABLE alias_keys AS SELECT text, match_key(text) AS key, occurrences
  FROM (SELECT DISTINCT text FROM senses)
  LEFT JOIN (SELECT text, max(occurrences) AS occurrences FROM given_aliases GROUP BY text) USING (text)`;

const IS_STORABLE = `strlen(key) BETWEEN 1 AND ${MAX_KEY_BYTES} AND length(text) <= ${MAX_KEY_BYTES}`;

const SORTED_SENSES = `
  SELECT key, text, entity, count, occurrences, origin FROM senses JOIN alias_keys USING (text) ORDER BY key, text, entity`;

const countWords = (keys: string): string => `SELECT coalesce(sum(len(string_split(key, ' '))), 0) FROM (${keys})`;

const KEYS_BY_ENTITY = `
  SELECT DISTINCT entity, key FROM senses JOIN alias_keys USING (text) WHERE NOT is_own ORDER BY entity, key`;

function spellingsOf(senses: StagedSense[], occurrencesOf?: (text: string) => number | null): SpellingRow[] {
  const spellings: SpellingRow[] = [];
  for (const [, text, entity, count, occurrences, origin] of senses) {
    if (spellings.at(-1)?.[0] !== text) spellings.push([text, occurrences ?? occurrencesOf?.(text) ?? null, []]);
    spellings.at(-1)![2].push([entity, count, origin]);
  }
  return spellings;
}

/** Writes the alias index, the phrase table that finds its keys in text, and each entity's keys. */
export async function writeAliases(build: Build, texts: Texts): Promise<{ aliases: number; omission: Omission }> {
  const { workbench, base, folding, onProgress } = build;
  workbench.define("match_key", (text) => folding.key(text));
  await workbench.run(SENSES);
  const omission = await workbench.omission(
    `aliases that are blank or over ${MAX_KEY_BYTES} bytes`,
    `SELECT '"' || left(text, 40) || '"' AS example FROM alias_keys WHERE NOT (${IS_STORABLE})`,
  );
  await workbench.run(`DELETE FROM alias_keys WHERE NOT (${IS_STORABLE})`);

  const occurrencesOf =
    texts.paths.length > 0
      ? await countOccurrences(build, texts, await workbench.number(countWords("FROM alias_keys")))
      : undefined;
  const phrases = PhraseTable.sizedFor(await workbench.number(countWords("SELECT DISTINCT key FROM alias_keys")));
  const total = await workbench.number("SELECT count(*) FROM senses");
  let aliases = 0;
  for await (const groups of workbench.groups<StagedSense>(SORTED_SENSES)) {
    const entries = groups.map((senses): [Buffer, SpellingRow[]] => {
      const [[key]] = senses;
      phrases.add(keyWords(key));
      aliases += senses.filter(([, , , , , origin]) => origin === ORIGIN.given).length;
      return [Buffer.from(key), spellingsOf(senses, occurrencesOf)];
    });
    base.appendEntries("aliases", entries);
    onProgress({ stage: "writing aliases", fraction: aliases / total });
  }
  for await (const groups of workbench.groups<[number, string]>(KEYS_BY_ENTITY)) {
    base.appendEntries(
      "keys",
      groups.map((rows) => [entityKey(rows[0][0]), rows.map(([, key]) => key)]),
    );
  }
  base.appendIntegers(PHRASES_FILE, phrases.slots);
  return { aliases, omission };
}
