import { embed } from "../src/embed.ts";
import { counted, type KbFlags, printJson, wantsJson, warn } from "./output.ts";
import { withProgress } from "./progress.ts";

export async function embedCommand(flags: KbFlags & { threads?: number }): Promise<void> {
  const { kb, refresh, threads } = flags;
  const { result, seconds } = await withProgress((onProgress) =>
    embed(kb, { refresh, threads, onProgress, onWarning: warn }),
  );
  if (wantsJson(flags)) printJson(result);
  console.error(
    `All ${counted(result.entities)} entities have their vectors. ${counted(result.computed)} were computed, in ${seconds.toFixed(1)} s.`,
  );
}
