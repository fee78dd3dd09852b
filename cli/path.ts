import { MAX_BOUND } from "../src/graph/path-kernel.ts";
import { KnowledgeBase } from "../src/kb/knowledge-base.ts";
import { EntityDirectory } from "../src/linking/directory.ts";
import { kbDirectory } from "./kb-directory.ts";
import { type KbFlags, printJson, wantsJson } from "./output.ts";
import { table } from "./table.ts";

export async function pathCommand(a: string, b: string, flags: KbFlags): Promise<void> {
  await KnowledgeBase.using(await kbDirectory(flags), (kb) => {
    const entities = new EntityDirectory(kb);
    const paths = entities.paths(entities.get(a), entities.get(b));
    if (wantsJson(flags)) return printJson(paths);
    const { from, to, forward, backward } = paths;
    const row = (direction: string, path: string[] | null, ends: string): string[] =>
      path
        ? [direction, String(path.length - 1), path.join(" → ")]
        : [direction, "-", `no path from ${ends} within ${MAX_BOUND} links`];
    console.log(table([row("forward", forward, `${from} to ${to}`), row("backward", backward, `${to} to ${from}`)]));
  });
}
