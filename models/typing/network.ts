import { attendToSlots, attendToTokens, type TokenRows } from "./attention.ts";
import type { Batch } from "./batch.ts";
import { type Design, PLACES, SLOTS, type Weights } from "./design.ts";
import { type Edge, edgesOf, gatedGcn } from "./gcn.ts";
import { add, dropout, embed, join, linear, relu, reshape, rowDots, tanh } from "./layers.ts";
import { zeros } from "./product.ts";
import type { Tape, Tensor } from "./tape.ts";

const INPUT_DROPOUT = 0.3;
const CONTEXT_DROPOUT = 0.5;
const HIDDEN_DROPOUT = 0.2;
const FEATURE_DROPOUT = 0.3;

/** Something for each token, from its mention's number, its place among that mention's tokens, and their count. */
function eachToken<T>({ starts }: TokenRows, value: (mention: number, place: number, count: number) => T): T[] {
  const values: T[] = [];
  for (let mention = 0; mention < starts.length - 1; mention++) {
    const count = starts[mention + 1] - starts[mention];
    for (let place = 0; place < count; place++) values.push(value(mention, place, count));
  }
  return values;
}

/** Hierarchy-aware fine-grained entity typing (HAFGET; Xie, Li and Zhang), over a frozen encoder's token vectors. */
export class Network {
  readonly design: Design;
  readonly weights: Weights;
  readonly #edges: Edge[];

  constructor(design: Design, weights: Weights) {
    this.design = design;
    this.weights = weights;
    const { parents, priors, without } = design;
    this.#edges = edgesOf({
      parents: without === "gcn" ? parents.map(() => -1) : parents,
      priors: without === "priors" ? priors.map(() => 1) : priors,
    });
  }

  /** [mentions × types] */
  logits(tape: Tape, batch: Batch): Tensor {
    const { weights } = this;
    const mention = this.#pool(tape, batch.mention, () => this.#mentionScores(tape, batch.mention));
    const query = tanh(tape, linear(tape, mention, weights.contextQuery));
    const context = (side: "left" | "right"): Tensor =>
      this.#pool(tape, batch[side], () => this.#contextScores(tape, batch[side], query, side));
    const kept = batch.features.map((bag) => bag.filter(() => (tape.training?.random() ?? 1) >= FEATURE_DROPOUT));
    const input = join(tape, [
      dropout(tape, mention, INPUT_DROPOUT),
      dropout(tape, context("left"), CONTEXT_DROPOUT),
      dropout(tape, context("right"), CONTEXT_DROPOUT),
      embed(tape, kept, weights.features),
    ]);
    const hidden = relu(tape, add(tape, linear(tape, input, weights.hidden), weights.hiddenBias));
    return add(tape, this.#head(tape, dropout(tape, hidden, HIDDEN_DROPOUT)), weights.typeBias);
  }

  #pool(tape: Tape, tokens: TokenRows, scores: () => Tensor): Tensor {
    const isMean = this.design.without === "attention";
    return attendToTokens(tape, tokens, isMean ? tape.result(zeros(tokens.rows, 1), () => {}) : scores());
  }

  /** Additive attention. The place lets it favour a name's last word, which is often its head. */
  #mentionScores(tape: Tape, tokens: TokenRows): Tensor {
    const { mentionKeys, mentionQuery, mentionPlaces } = this.weights;
    const scores = rowDots(tape, tanh(tape, linear(tape, tokens, mentionKeys)), mentionQuery, () => 0);
    const near = (distance: number): number => Math.min(distance, PLACES - 1);
    const places = eachToken(tokens, (_, place, count) => [near(place) * PLACES + near(count - 1 - place)]);
    while (places.length < tokens.rows) places.push([]);
    return add(tape, scores, embed(tape, places, mentionPlaces));
  }

  /** Multiplicative attention with the mention as its query, through a matrix of low rank. */
  #contextScores(tape: Tape, tokens: TokenRows, query: Tensor, side: "left" | "right"): Tensor {
    const owners = eachToken(tokens, (mention) => mention);
    const scores = rowDots(tape, tokens, linear(tape, query, this.weights[`${side}Keys`]), (token) => owners[token]);
    const places = eachToken(tokens, (_, place) => [place]);
    return add(tape, scores, embed(tape, places, this.weights[`${side}Places`]));
  }

  #head(tape: Tape, hidden: Tensor): Tensor {
    const { projection, typeEmbeddings, gates, nodeBias, classifier } = this.weights;
    if (this.design.head === "flat") return linear(tape, hidden, classifier);
    // A row for each of a mention's slots in MLA, and for each of its types in MFP.
    const projected = reshape(linear(tape, hidden, projection), classifier.columns);
    if (this.design.head === "mla") {
      const types = gatedGcn(tape, typeEmbeddings, gates, nodeBias, this.#edges);
      // The classifier is linear, so it may read each slot before attention mixes them.
      return attendToSlots(tape, linear(tape, projected, classifier), linear(tape, projected, types), SLOTS);
    }
    const nodes = gatedGcn(tape, projected, gates, nodeBias, this.#edges);
    return reshape(
      rowDots(tape, nodes, classifier, (node) => node % classifier.rows),
      classifier.rows,
    );
  }
}
