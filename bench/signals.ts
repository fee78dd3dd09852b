import { KnowledgeBase } from "../src/kb/knowledge-base.ts";
import { PATH_BOUND } from "../src/linking/learned/ranker.ts";
import { COLUMNS } from "../src/linking/learned/signals/index.ts";
import { blankWeights } from "../src/linking/learned/weights.ts";
import { CascadeTrainer } from "../src/training/cascade-trainer.ts";
import { Course, type Example } from "../src/training/course.ts";
import { ownLinks } from "../src/training/own-links.ts";
import { figure, percent, startTable, timed } from "./report.ts";
import type { Workspace } from "./workspace.ts";

/** These need an encoder, a user's documents or a typed KB, and have tables of their own. The cascade's beliefs are no evidence. */
const NOT_ABLATED = ["dense context", "sightings", "usage", "types", "cascade"];

/** What each group of signals and each path bound adds: `fast`, trained from nothing on one KB, on its development data. */
export async function signals(workspace: Workspace): Promise<void> {
  const kbs = [];
  for (const name of ["aida", "open", "chess"]) kbs.push(KnowledgeBase.open(await workspace.kb(name)));
  const [aida, open, chess] = kbs;
  const read = async (name: string, file: string): Promise<Example[]> =>
    (await workspace.documents(name, file)) as Example[];
  const pages = ownLinks(chess);
  const sets: [KnowledgeBase, Example[], Example[]][] = [
    [aida, await read("aida", "train"), await read("aida", "testa")],
    [open, await read("open", "aida-train"), await read("open", "aida-testa")],
    [chess, pages.slice(600).flat(), pages.slice(0, 600).flat()],
  ];
  async function measure(without: string[], bound: number): Promise<string[][]> {
    const results: string[][] = [];
    for (const set of sets) {
      const [course, trainer] = [new Course(...set, bound), new CascadeTrainer(blankWeights(), { seed: 1, without })];
      await trainer.fit([course]);
      const { result, seconds } = await timed(() => course.accuracy({ weights: trainer.weights }));
      results.push([percent(result), figure(seconds)]);
    }
    return results;
  }
  const names = ["`aida` testa", "`open` aida-testa", "`chess`, held-out pages"];
  const row = startTable("Signals (% of all mentions right)", ["signals", ...names]);
  const groups = new Set(COLUMNS.map(({ signal }) => signal.group).filter((group) => !NOT_ABLATED.includes(group)));
  for (const without of [[], ...Array.from(groups, (group) => [group])])
    row(
      without.length > 0 ? `without ${without[0]}` : "all",
      ...(await measure(without, PATH_BOUND)).map(([accuracy]) => accuracy),
    );
  const boundRow = startTable("Path bounds (% right, seconds)", ["bound", ...names]);
  for (const bound of [1, 2, 3, 6])
    boundRow(String(bound), ...(await measure([], bound)).map(([accuracy, seconds]) => `${accuracy}, ${seconds} s`));
  for (const kb of kbs) await kb.close();
}
