import { MAX_BOUND } from "../src/graph/path-kernel.ts";
import { shortestPath } from "../src/graph/shortest-path.ts";
import { KnowledgeBase } from "../src/kb/knowledge-base.ts";
import { kbDirectory } from "./kb-directory.ts";
import { entitiesNamed } from "./lookup.ts";
import { type KbFlags, printJson, wantsJson } from "./output.ts";
import { table } from "./table.ts";

export async function pathCommand(a: string, b: string, flags: KbFlags): Promise<void> {
  await KnowledgeBase.using(await kbDirectory(flags), (kb) => {
    const [from, to] = [a, b].map((name) => kb.entityById(name) ?? entitiesNamed(kb, name)[0].entity);
    const idOf = (node: number): string => kb.entity(node).id;
    const forward = shortestPath(kb.graph, [from.number, to.number], MAX_BOUND, idOf)?.map(idOf) ?? null;
    const backward = shortestPath(kb.graph, [to.number, from.number], MAX_BOUND, idOf)?.map(idOf) ?? null;
    if (wantsJson(flags)) return printJson({ from: from.id, to: to.id, forward, backward });
    const row = (direction: string, path: string[] | null, ends: string): string[] =>
      path
        ? [direction, String(path.length - 1), path.join(" → ")]
        : [direction, "-", `no path from ${ends} within ${MAX_BOUND} links`];
    console.log(
      table([row("forward", forward, `${from.id} to ${to.id}`), row("backward", backward, `${to.id} to ${from.id}`)]),
    );
  });
}
