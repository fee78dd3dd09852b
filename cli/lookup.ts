import { InputError } from "../src/errors.ts";
import { KnowledgeBase } from "../src/kb/knowledge-base.ts";
import { linksOf } from "../src/linking/detection/namelike.ts";
import { EntityDirectory, unknownName } from "../src/linking/directory.ts";
import { kbDirectory } from "./kb-directory.ts";
import { amount, counted, type KbFlags, printJson, wantsJson } from "./output.ts";
import { shortened, table } from "./table.ts";

export async function lookupCommand(name: string, flags: KbFlags): Promise<void> {
  await KnowledgeBase.using(await kbDirectory(flags), (kb) => {
    const rows = new EntityDirectory(kb).lookup(name);
    if (rows.length === 0) throw new InputError(unknownName(name));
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
    const [{ occurrences }] = rows;
    const links = linksOf(kb.spellings(kb.folding.key(name)));
    if (occurrences)
      console.log(`\nThe text occurs ${amount(occurrences, "times")}, ${counted(links)} of them as a link.`);
  });
}
