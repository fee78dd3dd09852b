import { availableParallelism } from "node:os";
import { InputError } from "./errors.ts";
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

function* batchesOf(numbers: Iterable<number>): Iterable<number[]> {
  const batch: number[] = [];
  for (const number of numbers) if (batch.push(number) === BATCH_SIZE) yield batch.splice(0);
  yield batch;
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
    await Encoder.open(encoder, {
      onDownload: (model, fraction) => onProgress?.({ stage: `downloading ${model}`, fraction }),
    });
    const crew = new Crew<number[], number>("#embed-thread", { directory, manifest }, threads);
    const report = { encoder, entities: 0, computed: 0 };
    try {
      for await (const [numbers, computed] of crew.map(batchesOf(tables.numbers()))) {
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
