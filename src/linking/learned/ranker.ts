import { sparseDot } from "../../../models/vectors.ts";
import type { Mention } from "../../documents/document.ts";
import { PathKernel } from "../../graph/path-kernel.ts";
import type { KnowledgeBase } from "../../kb/knowledge-base.ts";
import { Carry } from "../carry.ts";
import { impliedTypes } from "../implied-types.ts";
import type { Explainer } from "../explain.ts";
import { staysIfNil } from "../method.ts";
import type { NamedSpan } from "../names.ts";
import { type Ranking, rescored, tempered, winnerOf } from "../ranking.ts";
import { windowsOf } from "../windows.ts";
import { type Blindfold, NO_BLINDFOLD } from "./blindfold.ts";
import { type Observer, runCascade } from "./cascade.ts";
import { contenderGraph } from "./contender-graph.ts";
import type { DenseStage } from "./dense-reader.ts";
import { resolveWideNames, type WideName } from "./names.ts";
import { Scene, type Tools } from "./scene.ts";
import { followOwners } from "./surnames.ts";
import { TermSpace } from "./term-space.ts";
import { rankingOf } from "./verdict.ts";
import type { Weights } from "./weights.ts";
import { WideFinder } from "./wide-finder.ts";

/** Longer paths cost time, and gained nothing on any graph that was tried. */
export const PATH_BOUND = 2;
/** What a name counts for in a window's size, about the number of its contenders. */
const NAME_SIZE = 2;

export interface RankOptions {
  weights: Weights;
  /** For the last stage. */
  dense?: DenseStage;
  explainer?: Explainer;
  /** Without it, a ranking may lack the candidates that cannot win. */
  listsAll?: boolean;
  /** These two are for training. */
  blindfold?: Blindfold;
  observer?: Observer;
}

/** Ranks mentions by the learned cascade, on one thread. */
export class LearnedRanker {
  readonly #tools: Tools;
  readonly #finder: WideFinder;

  constructor(kb: KnowledgeBase, bound = PATH_BOUND) {
    const { graph } = kb;
    this.#tools = {
      kb,
      space: new TermSpace(kb),
      kernel: new PathKernel(graph),
      marks: new Int32Array(graph.nodeCount),
      bound,
    };
    this.#finder = new WideFinder(kb);
  }

  /** Each mention's name and ranking, in their order. An observer gets no rankings. */
  async rank(text: string, mentions: Mention[], options: RankOptions): Promise<[WideName, Ranking][]> {
    const { weights, dense, explainer, listsAll, blindfold = NO_BLINDFOLD, observer } = options;
    const { kb, space, kernel, marks, bound } = this.#tools;
    // Spread objects differ in shape, which makes the engine compile every signal again and again.
    const tools: Tools = { kb, space, kernel, marks, bound, dense };
    const spans = resolveWideNames(kb, this.#finder, text, mentions, blindfold, weights.hasNameRules);
    const trimmed = text.trimEnd();
    const untyped = new Set(dense?.typing && spans.filter((_, i) => staysIfNil(mentions[i])).map(({ name }) => name));
    const rankings = new Map<NamedSpan, Ranking>();
    const carry = new Carry(spans, (name, entity): WideName => {
      const own = name.candidates.find((candidate) => candidate.entity.number === entity.number)!;
      return { ...name, candidates: [own.pinned()], full: undefined, isPinned: true };
    });
    for (const window of windowsOf(text, spans, ({ candidates }) => Math.min(NAME_SIZE, candidates.length))) {
      const scene = new Scene(tools, weights, blindfold, trimmed, window);
      scene.untyped = untyped;
      const lent = carry.into(new Set(window.spans.map(({ name }) => name)), window.spans[0].start);
      const verdicts = await runCascade(scene, lent, observer);
      for (const [i, verdict] of verdicts.entries()) {
        const ranking = rankingOf(verdict, weights, explainer ? "signals" : listsAll ? "all" : "winner");
        if (dense?.typing && verdict[0].mention && !winnerOf(ranking))
          ranking.types = impliedTypes(dense.typing, verdict[0].typeChances(dense.typing));
        rankings.set(window.spans[i], ranking);
        carry.note(window.spans[i].name, ranking);
      }
      if (explainer) addSupport(scene, rankings, explainer);
    }
    if (!observer) followFullNames(spans, rankings);
    if (!observer && weights.hasNameRules) followOwners(spans, rankings);
    const { temperature } = weights;
    return spans.map((span) => {
      const ranking = rankings.get(span)!;
      return [span.name, temperature && !observer ? tempered(ranking, temperature) : ranking];
    });
  }
}

/** Of two John Smiths, "Smith" is the one that "John Smith" was. */
function followFullNames(spans: NamedSpan<WideName>[], rankings: Map<NamedSpan, Ranking>): void {
  const winners = new Map(spans.map((span) => [span.name.text, winnerOf(rankings.get(span)!)?.entity.number]));
  for (const span of spans) {
    const { full, candidates } = span.name;
    if (!full) continue;
    const ranked = rankings.get(span)!.candidates;
    const place = ranked.findIndex(({ entity }) => entity.number === winners.get(full.text));
    const isNamesake =
      place > 0 && candidates.some(({ entity, fullPrior }) => fullPrior > 0 && entity === ranked[0].entity);
    if (!isNamesake) continue;
    [ranked[0], ranked[place]] = [
      rescored(ranked[place], ranked[0].score, "full names"),
      rescored(ranked[0], ranked[place].score, "full names"),
    ];
    rankings.get(span)!.support = undefined;
  }
}

function addSupport(scene: Scene, rankings: Map<NamedSpan, Ranking>, explainer: Explainer): void {
  const { graph, importance } = contenderGraph(scene);
  const vectors = graph.nodes.map(({ entity }) => scene.tools.space.of(entity).vector);
  const textSimilarity = Float64Array.from(vectors.flatMap((a) => vectors.map((b) => sparseDot(a, b))));
  explainer.addSupport(
    { ...graph, textSimilarity },
    importance,
    scene.spans.map((span) => [span.name, rankings.get(span)!]),
  );
}
