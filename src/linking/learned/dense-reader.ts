import type { Encoder } from "../../../models/encoder.ts";
import { VectorCache } from "../../../models/vector-cache.ts";
import type { KbEntity } from "../../kb/knowledge-base.ts";
import type { Span } from "../../text/offsets.ts";
import { EntityVectors } from "../entity-vectors.ts";
import type { Contest } from "./contest.ts";
import type { Scene } from "./scene.ts";

/** Of one pass. It starts a little before a mention in doubt, and serves all that it reaches. */
const PASSAGE_TOKENS = 96;
const LEAD_IN = 100;
const HAN_LEAD_IN = 30;
/** A mention needs this many tokens after it, unless the text ends. */
const MIN_TOKENS_AFTER = 8;
const NEAR_TOKENS = 8;

/** A mention as the encoder reads it in its place: its own tokens, those near it, and the whole pass. */
export type Reading = [own: Float32Array, near: Float32Array, passage: Float32Array];

/** Runs the encoder for the mentions of a window that are still in doubt. */
export class DenseReader {
  readonly readings = new Map<Contest, Reading>();
  readonly vectors = new Map<KbEntity["number"], Float32Array>();
  readonly encoder: Encoder;
  /** The encoder's hub name or folder. */
  readonly model: string;
  readonly #cache: VectorCache;
  readonly #entities: EntityVectors;

  constructor(model: string, encoder: Encoder) {
    this.model = model;
    this.encoder = encoder;
    this.#cache = new VectorCache(encoder);
    this.#entities = new EntityVectors(this.#cache);
  }

  async close(): Promise<void> {
    await this.#cache.close();
    await this.encoder.close();
  }

  /** The contests are in the order of their spans. */
  async read({ text }: Scene, contests: Contest[]): Promise<void> {
    this.readings.clear();
    this.vectors.clear();
    const entities = contests.flatMap(({ candidates }) => candidates.map(({ entity }) => entity));
    for (const [i, vector] of (await this.#entities.of(entities)).entries())
      this.vectors.set(entities[i].number, vector);
    for (let next = 0; next < contests.length; ) {
      const from = startBefore(text, contests[next].span!);
      const { starts, ends, last } = await this.encoder.tokenVectors(
        text.slice(from, from + 20 * PASSAGE_TOKENS),
        PASSAGE_TOKENS,
      );
      const count = starts.length;
      const mean = (first: number, end: number): Promise<Float32Array> =>
        this.encoder.meanOfTokens(last, count, Math.max(0, first), Math.min(count, end));
      const passage = await mean(0, count);
      for (const opener = next; next < contests.length; next++) {
        const { start, end } = contests[next].span!;
        const first = Math.min(count - 2, ends.findIndex((index) => from + index > start) >>> 0);
        const after = Math.max(
          first + 1,
          starts.findLastIndex((index, token) => token < count - 1 && from + index < end) + 1,
        );
        if (next > opener && count === PASSAGE_TOKENS && after + MIN_TOKENS_AFTER >= count) break;
        this.readings.set(contests[next], [
          await mean(first, after),
          await mean(first - NEAR_TOKENS, after + NEAR_TOKENS),
          passage,
        ]);
      }
    }
  }
}

function startBefore(text: string, { start }: Span): number {
  const from = Math.max(0, start - (text.charCodeAt(start) >= 0x2e80 ? HAN_LEAD_IN : LEAD_IN));
  return from === 0 ? 0 : from + text.slice(from, start).search(/(?<=\s)|(?=\p{sc=Han})|$/u);
}
