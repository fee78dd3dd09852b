import { InputError } from "../src/errors.ts";
import { KnowledgeBase } from "../src/kb/knowledge-base.ts";
import { type Candidate, CandidateFinder } from "../src/linking/candidates.ts";
import { kbDirectory } from "./kb-directory.ts";
import { counted, type KbFlags, printJson, wantsJson } from "./output.ts";
import { shortened, table } from "./table.ts";

/** The candidates of a name, after the entity that has it as its id. Throws if there are none. */
export function entitiesNamed(kb: KnowledgeBase, name: string): Candidate[] {
  const candidates = [...new CandidateFinder(kb).find(name.trim())];
  const byId = kb.entityById(name);
  if (byId && !candidates.some(({ entity }) => entity.id === name)) candidates.unshift({ entity: byId, prior: 0 });
  if (candidates.length === 0) throw new InputError(`no entity has the id or alias ${JSON.stringify(name)}`);
  return candidates;
}

export async function lookupCommand(name: string, flags: KbFlags): Promise<void> {
  await KnowledgeBase.using(await kbDirectory(flags), (kb) => {
    const spellings = kb.spellings(kb.folding.key(name));
    const senses = spellings.flatMap((spelling) => spelling.senses);
    const counts = spellings.flatMap((spelling) => spelling.occurrences ?? []);
    const occurrences = counts.length > 0 ? counts.reduce((sum, count) => sum + count) : null;
    const rows = entitiesNamed(kb, name).map(
      ({ entity: { number, isPopularityGiven: _given, anchors: _anchors, ...entity }, prior }) => ({
        ...entity,
        prior: Number(prior.toFixed(4)),
        count: senses.reduce((sum, sense) => sum + (sense.entity === number ? sense.count : 0), 0),
        occurrences,
      }),
    );
    if (wantsJson(flags)) return rows.forEach(printJson);
    console.log(
      table([
        ["id", "prior", "count", "popularity", "description"],
        ...rows.map((row) => [
          row.id,
          row.prior.toFixed(2),
          counted(row.count),
          counted(row.popularity),
          shortened(row.description || row.name, 70),
        ]),
      ]),
    );
    const links = senses.reduce((sum, { count }) => sum + count, 0);
    if (occurrences)
      console.log(`\nThe text occurs ${counted(occurrences)} times, ${counted(links)} of them as a link.`);
  });
}
