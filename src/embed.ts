import { availableParallelism } from "node:os";
import { inBatches } from "./batches.ts";
import { InputError } from "./errors.ts";
import { downloadsAs } from "./kb/build/report.ts";
import { KnowledgeBase } from "./kb/knowledge-base.ts";
import { locateKb, type SourceOptions } from "./sources/source.ts";
import { Crew, checkThreads } from "./threads/crew.ts";

const BATCH_SIZE = 64;

export interface EmbedOptions extends SourceOptions {
  /** The default is one for each core. */
  threads?: number;
}

export interface EmbedReport {
  encoder: string;
  entities: number;
  /** The vectors that the cache did not have yet. */
  computed: number;
}

/**
 * Computes the vector of every entity ahead of linking, the most linked first. Stopped, it loses none.
 *
 * @example
 * const { computed } = await embed("kb");
 */
export async function embed(kb: string, options: EmbedOptions = {}): Promise<EmbedReport> {
  const { threads = availableParallelism(), onProgress } = options;
  checkThreads(threads);
  return KnowledgeBase.using(await locateKb(kb, options), async ({ directory, manifest, tables }) => {
    const { encoder, counts } = manifest;
    if (encoder === null) throw new InputError("this KB has no encoder; import it again without --encoder none");
    // Here first, so that the model is downloaded once and with progress, not by each thread.
    const { Encoder } = await import("../models/encoder.ts");
    await Encoder.open(encoder, { onDownload: downloadsAs(onProgress) });
    const crew = new Crew<number[], number>("#embed-thread", { directory, manifest }, threads);
    const report = { encoder, entities: 0, computed: 0 };
    try {
      for await (const [numbers, computed] of crew.map(inBatches(tables.numbers(), BATCH_SIZE))) {
        report.entities += numbers.length;
        report.computed += computed;
        onProgress?.({
          stage: report.computed > 0 ? "embedding" : "checking the cache",
          fraction: report.entities / counts.entities,
        });
      }
      return report;
    } finally {
      await crew.close();
    }
  });
}
