import type { Encoder, TokenVectors } from "../../../models/encoder.ts";
import { VectorCache } from "../../../models/vector-cache.ts";
import type { KbEntity, KnowledgeBase } from "../../kb/knowledge-base.ts";
import type { TypingModel } from "../../typing/model.ts";
import { encodeMentions, SHORT_PASSAGES, TYPING_MARGIN } from "../../typing/passages.ts";
import { type EncodedMention, tokensOf } from "../../typing/sample.ts";
import { typingModelOf } from "../context-types.ts";
import { EntityVectors } from "../entity-vectors.ts";
import type { Contest } from "./contest.ts";
import type { Reading } from "./reading.ts";
import { canRead, type DenseWeights, denseWeightsFor, type Weights } from "./weights.ts";

const NEAR_TOKENS = 8;

/** The cascade's last stage, with what it has learnt for one encoder. */
export interface DenseStage extends Pick<DenseWeights, "forest" | "usage" | "nilProbe"> {
  reader: DenseReader;
  /** The KB's own typing model, else the package's. */
  typing?: TypingModel;
  /** Whether that is the KB's own, and so knows its types. */
  hasOwnTypes: boolean;
}

/** The last stage, if some weights have one for a reader's encoder. Another encoder's cosines would mean nothing to them. */
export function denseStageOf(kb: KnowledgeBase, weights: Weights, reader: DenseReader): DenseStage | undefined {
  const own = denseWeightsFor(weights, reader);
  return own && canRead(kb, own) ? reader.stageWith(own) : undefined;
}

/** Runs the encoder for the mentions of a window that are still in doubt, or need types. */
export class DenseReader {
  readonly readings = new Map<Contest, Reading>();
  readonly vectors = new Map<KbEntity["number"], Float32Array>();
  readonly encoder: Encoder;
  /** The encoder's hub name or folder. */
  readonly model: string;
  readonly #cache: VectorCache;
  readonly #entities: EntityVectors;
  readonly #passages = new WeakMap<TokenVectors, Float32Array>();

  constructor(model: string, encoder: Encoder) {
    this.model = model;
    this.encoder = encoder;
    this.#cache = new VectorCache(encoder);
    this.#entities = new EntityVectors(this.#cache);
  }

  stageWith(own: DenseWeights): DenseStage {
    return { ...own, reader: this, typing: typingModelOf(own, this.encoder), hasOwnTypes: own.typing !== undefined };
  }

  async close(): Promise<void> {
    await this.#cache.close();
    await this.encoder.close();
  }

  /** Reads the `doubted` with their candidates. The `others` only get their place in a pass. */
  async read(text: string, doubted: Set<Contest>, others: Contest[]): Promise<void> {
    this.readings.clear();
    this.vectors.clear();
    const entities = [...doubted].flatMap(({ candidates }) => candidates.map(({ entity }) => entity));
    for (const [i, vector] of (await this.#entities.of(entities)).entries())
      this.vectors.set(entities[i].number, vector);
    const spans = Array.from(new Set([...doubted, ...others]), (contest) => ({
      ...contest.span!,
      contest,
      margin: doubted.has(contest) ? undefined : TYPING_MARGIN,
    }));
    for await (const [{ contest }, mention] of encodeMentions(this.encoder, text, spans, SHORT_PASSAGES)) {
      contest.mention = mention;
      if (doubted.has(contest)) this.readings.set(contest, await this.readingOf(mention));
    }
  }

  async readingOf(mention: EncodedMention): Promise<Reading> {
    const [{ pass }, [first, after]] = [mention, tokensOf(mention)];
    const count = pass.ids.length;
    const mean = (start: number, end: number): Promise<Float32Array> =>
      this.encoder.meanOfTokens(pass.last, count, Math.max(0, start), Math.min(count, end));
    if (!this.#passages.has(pass)) this.#passages.set(pass, await mean(0, count));
    return [
      await mean(first, after),
      await mean(first - NEAR_TOKENS, after + NEAR_TOKENS),
      this.#passages.get(pass)!,
      await mean(first - 1, Math.max(1, first)),
      await mean(after, after + 1),
    ];
  }
}
