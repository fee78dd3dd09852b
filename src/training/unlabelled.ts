// What documents without labels teach: which entities they are about, in which words, and which words are no names.
import type { Mention } from "../documents/document.ts";
import type { KnowledgeBase } from "../kb/knowledge-base.ts";
import { LearnedDetector } from "../linking/detection/learned-detector.ts";
import { CASE, Page } from "../linking/detection/page.ts";
import { LearnedRanker } from "../linking/learned/ranker.ts";
import { TermSpace } from "../linking/learned/term-space.ts";
import type { Weights } from "../linking/learned/weights.ts";
import { countBelow } from "../text/offsets.ts";
import { hashOf, termsOf } from "../text/terms.ts";
import type { Example } from "./course.ts";

/** A link this sure is as good as a label. */
const UNAMBIGUOUS = 0.8;
const NEAR_TERMS = 25;
const KEPT_TERMS = 24;
const MAX_SIGHTED = 50_000;
const MIN_LOWER_CASE = 3;

/** A long text in pieces of about a page, cut between lines or sentences, so that one book counts as many documents. */
export function pagesOf(text: string): string[] {
  return text.match(/.{1,3000}(?:[\n。]|\. |$)|.{1,3000}/gs) ?? [];
}

/** Each text with its unambiguous names as labelled mentions, and its other names as context. */
export async function selfLabelled(
  kb: KnowledgeBase,
  texts: string[],
  weights: Weights,
  onFraction?: (fraction: number) => void,
): Promise<Example[]> {
  const [detector, ranker] = [new LearnedDetector(kb), new LearnedRanker(kb)];
  const examples: Example[] = [];
  for (const text of texts) {
    const found = detector.detect(text, [], weights);
    const mentions = (await ranker.rank(text, found, { weights })).map(
      (
        [
          ,
          {
            candidates: [best],
          },
        ],
        i,
      ): Mention => {
        return {
          start: found[i].start,
          end: found[i].end,
          entity: best?.score >= UNAMBIGUOUS ? best.entity.id : undefined,
        };
      },
    );
    examples.push({ text, mentions });
    onFraction?.(examples.length / texts.length);
    // Lets the writer's lease be renewed.
    if (examples.length % 100 === 0) await new Promise(setImmediate);
  }
  return examples;
}

/** For each entity that some examples name: in how many of them, and the terms that are most often near it. */
export function sightingsIn(kb: KnowledgeBase, examples: Example[]): Map<string, number[]> {
  const space = new TermSpace(kb);
  const seen = new Map<string, { count: number; near: Map<number, number> }>();
  for (const { text, mentions } of examples) {
    const { hashes, starts } = termsOf(text, kb.folding);
    for (const { entity, start, end } of new Map(
      mentions.toReversed().map((mention) => [mention.entity, mention]),
    ).values()) {
      if (!entity) continue;
      const sighting = seen.get(entity) ?? { count: 0, near: new Map<number, number>() };
      seen.set(entity, sighting);
      sighting.count++;
      const [first, next] = [countBelow(starts, start), countBelow(starts, end)];
      for (const term of new Set([
        ...hashes.slice(Math.max(0, first - NEAR_TERMS), first),
        ...hashes.slice(next, next + NEAR_TERMS),
      ]))
        sighting.near.set(term, (sighting.near.get(term) ?? 0) + space.rarity(term));
    }
  }
  const commonest = [...seen].sort(([, a], [, b]) => b.count - a.count).slice(0, MAX_SIGHTED);
  return new Map(
    commonest.map(([id, { count, near }]) => [
      id,
      [
        count,
        ...[...near]
          .sort(([, a], [, b]) => b - a)
          .slice(0, KEPT_TERMS)
          .map(([term]) => term),
      ],
    ]),
  );
}

/** The words that some texts write in lower case far more often than with a capital. */
export function commonWordsIn({ folding }: KnowledgeBase, texts: string[]): Set<number> {
  const balances = new Map<number, number>();
  for (const text of texts) {
    const { keys, cases, capitalised } = new Page(folding.fold(text));
    const note = (key: string, change: number): unknown =>
      balances.set(hashOf(key), (balances.get(hashOf(key)) ?? 0) + change);
    for (const key of new Set(keys.filter((_, i) => cases[i] === CASE.lower))) note(key, 1);
    for (const key of capitalised) note(key, -3);
  }
  return new Set([...balances].flatMap(([word, balance]) => (balance >= MIN_LOWER_CASE ? word : [])));
}

/** A test that needs no labels: an unambiguous name of several words is cut to one, wherever it stands in its text. */
export function withNamesShortened({ text, mentions }: Example): Example {
  const shortened: Example = { text: "", mentions: [] };
  let position = 0;
  for (const { start, end, entity } of mentions) {
    const written = text.slice(start, end);
    const short = entity ? (/(?<= )\S+$|^\p{sc=Han}{2}(?=\p{sc=Han})/u.exec(written)?.[0] ?? written) : written;
    shortened.text += text.slice(position, start);
    shortened.mentions.push({ start: shortened.text.length, end: shortened.text.length + short.length, entity });
    shortened.text += short;
    position = end;
  }
  shortened.text += text.slice(position);
  return shortened;
}
