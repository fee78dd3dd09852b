import type { CrossEncoder } from "../../../models/cross/cross-encoder.ts";
import type { Query } from "../../../models/cross/sequences.ts";
import type { OnDownload } from "../../../models/model-files.ts";
import type { Mention } from "../../documents/document.ts";
import type { KnowledgeBase } from "../../kb/knowledge-base.ts";
import type { Name } from "../names.ts";
import type { Ranking } from "../ranking.ts";
import { type CrossModel, openEncoder } from "./model.ts";
import { descriptionOf, type Option } from "./options.ts";
import { type LabelCounts, Popularity } from "./popularity.ts";

/** What both papers' models keep of their training documents. */
export interface ReaderSettings {
  counts: LabelCounts;
  /** The outputs of the type head. */
  types: string[];
  /** Without it, NIL is a threshold on the best match. */
  hasNilCandidate: boolean;
}

/** One option with what was measured of it. `match` is a logit. */
export interface Measured {
  option: Option;
  /** One more than the times that the training documents chose it for the name. */
  count: number;
  signals: { match: number } & Record<string, number>;
}

/** What the cross-encoder makes of one mention. */
export interface Reading {
  start: number;
  name: Name;
  query: Query;
  /** The best match first. NIL is among them, unless the mention is pinned. */
  options: Measured[];
  /** The type head's best. */
  types?: string[];
}

export interface Reader {
  encoder: CrossEncoder;
  /** Each mention's reading, in their order. */
  read(text: string, mentions: Mention[]): Promise<Reading[]>;
  close(): Promise<void>;
}

/** Matches each mention with each of its candidates, as both papers do first. */
export async function openReader(
  kb: KnowledgeBase,
  model: CrossModel<ReaderSettings>,
  onDownload?: OnDownload,
): Promise<Reader> {
  const { counts, types, hasNilCandidate } = model.settings;
  const [encoder, popularity] = [await openEncoder(model, onDownload), new Popularity(kb, counts)];

  async function typeOf(query: Query): Promise<string[] | undefined> {
    if (types.length === 0) return undefined;
    const logits = await encoder.types(query);
    return [types[logits.indexOf(Math.max(...logits))]];
  }

  async function read(text: string, mentions: Mention[]): Promise<Reading[]> {
    const readings: Reading[] = [];
    for (const { start, end, name, entities } of popularity.questions(text, mentions)) {
      const query = encoder.sequences.text(text, { start, end });
      const all = name.isPinned ? entities : [...entities, null];
      const options: Measured[] = [];
      for (const option of all) {
        const isRead = all.length > 1 && (option !== null || hasNilCandidate);
        const match = isRead ? await encoder.match(query, descriptionOf(option, kb.manifest.language)) : 0;
        options.push({ option, count: popularity.count(name.text, option), signals: { match } });
      }
      options.sort((a, b) => b.signals.match - a.signals.match);
      readings.push({ start, name, query, options, types: name.isPinned ? undefined : await typeOf(query) });
    }
    return readings;
  }

  return { encoder, read, close: () => encoder.close() };
}

/** A reading's options with their probabilities. Those past the last of `shares` have none. */
export function rankingOf({ options, types }: Reading, shares: number[]): Ranking {
  const scored = options.map(({ option, signals }, i) => ({ entity: option, score: shares[i] ?? 0, signals }));
  return {
    candidates: scored
      .flatMap(({ entity, ...rest }) => (entity ? { entity, ...rest } : []))
      .sort((a, b) => b.score - a.score),
    nil: scored.find(({ entity }) => !entity)?.score ?? 0,
    types,
  };
}
