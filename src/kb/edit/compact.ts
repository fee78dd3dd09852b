import { inBatches } from "../../batches.ts";
import { neighbours } from "../../graph/link-graph.ts";
import { buildBase } from "../build/base.ts";
import type { OnProgress } from "../build/report.ts";
import { stageAll } from "../build/source.ts";
import type { Draft } from "../draft.ts";
import type { KnowledgeBase } from "../knowledge-base.ts";
import type { Manifest } from "../manifest.ts";
import type { KbRecord } from "../records.ts";
import { entityOfRow, ORIGIN } from "../store.ts";

const BATCH_SIZE = 2000;

function* recordsOf({ tables, graph }: KnowledgeBase): Iterable<KbRecord> {
  const idOf = (number: number): string => tables.label(number)[0];
  for (const number of tables.numbers()) {
    const links = Array.from(neighbours(graph.forward, number), idOf);
    yield { kind: "entity", entity: { ...entityOfRow(tables.row(number)), links } };
  }
  for (const [text, occurrences, all] of tables.allSpellings()) {
    const given = all.filter(([, , origin]) => origin === ORIGIN.given);
    yield { kind: "alias", text, occurrences, senses: given.map(([entity, count]) => [idOf(entity), count]) };
  }
}

/** Builds one new base, in the current format, with all that a KB holds. Gives the manifest's fields that this changes. */
export async function compact(
  kb: KnowledgeBase,
  draft: Draft,
  onProgress?: OnProgress,
): Promise<Pick<Manifest, "format" | "base" | "counts">> {
  const { language, encoder, counts: total } = kb.manifest;
  async function* batches(): AsyncIterable<KbRecord[]> {
    let done = 0;
    for (const batch of inBatches(recordsOf(kb), BATCH_SIZE)) {
      yield batch;
      onProgress?.({ stage: "rebuilding", fraction: (done += batch.length) / (total.entities + total.aliases) });
      // Lets the writer's lease be renewed.
      await new Promise(setImmediate);
    }
  }
  const { manifest } = await buildBase({ stage: stageAll(batches()), language, encoder }, draft, { onProgress });
  const { format, base, counts } = manifest;
  return { format, base, counts };
}
