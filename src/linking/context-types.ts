// The types that its context implies for a mention that the KB gives none.
import { chooseEncoder } from "../../models/catalogue.ts";
import type { Encoder } from "../../models/encoder.ts";
import type { OnDownload } from "../../models/model-files.ts";
import type { KnowledgeBase } from "../kb/knowledge-base.ts";
import type { Span } from "../text/offsets.ts";
import { TypingModel } from "../typing/model.ts";
import { encodeMentions, SHORT_PASSAGES, TYPING_MARGIN } from "../typing/passages.ts";
import { SHIPPED_LANGUAGES, shippedTypingModel } from "../typing/shipped.ts";
import { impliedTypes } from "./implied-types.ts";
import { type DenseWeights, denseWeightsFor, mayBeAmong, type Weights } from "./learned/weights.ts";

const opened = new WeakMap<object, TypingModel>();

/** The model that was trained with some weights, else the package's. Undefined if neither is for this encoder. */
export function typingModelOf(own: DenseWeights | undefined, encoder: Encoder): TypingModel | undefined {
  if (!own?.typing) return shippedTypingModel(encoder);
  if (!opened.has(own.typing)) opened.set(own.typing, TypingModel.fromJSON(own.typing, "the KB's typing model"));
  return opened.get(own.typing);
}

/** Types the mentions that a profile's own passes have not. */
export class ContextTyper {
  readonly #encoder: Encoder;
  readonly #model: TypingModel;

  private constructor(encoder: Encoder, model: TypingModel) {
    this.#encoder = encoder;
    this.#model = model;
  }

  /** Undefined where no model is for the KB's encoder. */
  static async open(kb: KnowledgeBase, weights: Weights, onDownload?: OnDownload): Promise<ContextTyper | undefined> {
    const name = kb.manifest.encoder;
    const known = [
      ...weights.dense.filter(({ typing }) => typing).map(({ encoder }) => encoder),
      ...SHIPPED_LANGUAGES.map((language) => chooseEncoder(undefined, language)!),
    ];
    if (name === null || !mayBeAmong(name, known)) return undefined;
    const { Encoder } = await import("../../models/encoder.ts");
    const encoder = await Encoder.open(name, { onDownload });
    const model = typingModelOf(denseWeightsFor(weights, { model: name, encoder }), encoder);
    return model && new ContextTyper(encoder, model);
  }

  /** The types of each span, in their order. */
  async typesOf(text: string, spans: Span[]): Promise<string[][]> {
    const types = new Map<Span, string[]>();
    const size = { ...SHORT_PASSAGES, margin: TYPING_MARGIN };
    for await (const [span, mention] of encodeMentions(this.#encoder, text, spans, size))
      types.set(span, impliedTypes(this.#model, this.#model.probabilities(mention)));
    return spans.map((span) => types.get(span)!);
  }

  close(): Promise<void> {
    return this.#encoder.close();
  }
}
