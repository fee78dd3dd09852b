import { readMapping } from "../src/neo4j/mapping.ts";
import { pull } from "../src/neo4j.ts";
import { printBuild } from "./build-view.ts";
import type { KbFlags } from "./output.ts";
import { withProgress } from "./progress.ts";

export interface PullFlags extends KbFlags {
  neo4j?: string;
  mapping?: string;
  lang?: string;
  encoder?: string;
  discardEdits?: boolean;
}

export async function pullCommand(flags: PullFlags): Promise<void> {
  const { kb, neo4j, lang: language, encoder, discardEdits } = flags;
  const mapping = flags.mapping === undefined ? undefined : readMapping(flags.mapping);
  const { result, seconds } = await withProgress((onProgress) =>
    pull(kb, { neo4j, mapping, language, encoder, discardEdits, onProgress }),
  );
  printBuild("Pulled", result, seconds, flags);
}
