import { ccksFormatOf, labelOf } from "../documents/ccks.ts";
import type { Document, LinkedDocument, Mention } from "../documents/document.ts";
import { type Measures, measuresOf, spanKey } from "./evaluation.ts";

function allows({ entity, types }: Mention, label: string): boolean {
  if (entity !== null) return label === entity;
  const allowed = (types as string[] | undefined)?.map((type) => `NIL_${type.slice(1)}`);
  return allowed?.length ? allowed.includes(label) : /^NIL(_|$)/.test(label);
}

/** The competitions' own micro-F1: a NIL counts as an answer and needs its type, and a repeated or unknown span is wrong. */
export class CcksEvaluation {
  #golds = 0;
  #answers = 0;
  #right = 0;

  add(gold: Document, linked: LinkedDocument): void {
    const format = ccksFormatOf(gold);
    if (!format) return;
    const open = new Map(gold.mentions?.map((mention) => [spanKey(mention), mention]));
    this.#golds += gold.mentions?.filter(({ entity }) => entity !== undefined).length ?? 0;
    for (const answer of linked.mentions) {
      const expected = open.get(spanKey(answer));
      if (expected && expected.entity === undefined) continue;
      open.delete(spanKey(answer));
      this.#answers++;
      if (expected && allows(expected, labelOf(answer, format))) this.#right++;
    }
  }

  /** Undefined unless some labelled CCKS rows were added. */
  scores(): Measures | undefined {
    return this.#golds > 0 ? measuresOf(this.#right, this.#answers, this.#golds) : undefined;
  }
}
