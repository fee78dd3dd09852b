import type { Entity } from "../src/kb/records.ts";
import { distinct, seededRandom } from "../models/random.ts";

export interface KbSize {
  entities: number;
  links: number;
}

/** "large" is the size in the BSAED paper, and "full" that of English Wikipedia. */
export const SIZES: Record<string, KbSize> = {
  small: { entities: 100_000, links: 200_000 },
  large: { entities: 5_000_000, links: 30_000_000 },
  full: { entities: 7_000_000, links: 200_000_000 },
};

// In-links fall with popularity rank to this power. On the full KB the first entity is linked from about 6% of all.
const ZIPF_EXPONENT = 0.75;
// Popular pages are also longer.
const LENGTH_EXPONENT = 0.25;
const LENGTH_SIGMA = 0.9;
// Half of a page's links stay within its topic, which makes paths longer than in a purely random graph.
const TOPIC_SIZE = 500;
const TOPIC_SHARE = 0.5;
const SYLLABLES =
  "ba be bo da di do fa fi ga gu ka ke ko la li lu ma me mi na no pa pe ra ri ro sa su ta to va zi".split(" ");

function word(number: number): string {
  let text = "";
  for (let rest = number + SYLLABLES.length; rest > 0; rest = Math.floor(rest / SYLLABLES.length)) {
    text += SYLLABLES[rest % SYLLABLES.length];
  }
  return text;
}

const capitalised = (number: number): string => word(number).replace(/^./, (letter) => letter.toUpperCase());

/** Draws one of `count` popularity ranks, as often as it is linked to. */
export function popularRank(count: number, random: () => number): number {
  return Math.floor(count * random() ** (1 / (1 - ZIPF_EXPONENT)));
}

/** The entity of each rank has the id `e<rank>`. */
export const generatedId = (rank: number): string => `e${rank}`;

/** A KB with Wikipedia's skew in links, names and words. The same seed gives the same KB. */
export function* generateEntities({ entities, links }: KbSize, seed: number): Iterable<Entity> {
  const random = seededRandom(seed);
  const topics = Math.ceil(entities / TOPIC_SIZE);
  for (let rank = 0; rank < entities; rank++) {
    const normal = Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());
    const length = Math.exp(LENGTH_SIGMA * normal - LENGTH_SIGMA ** 2 / 2);
    const prominence = (1 - LENGTH_EXPONENT) * ((rank + 1) / entities) ** -LENGTH_EXPONENT;
    const outDegree = Math.min(Math.floor((links / entities) * length * prominence + random()), 5000, entities >> 2);
    const targets = distinct(outDegree, () =>
      random() < TOPIC_SHARE
        ? (popularRank(TOPIC_SIZE, random) * topics + (rank % topics)) % entities
        : popularRank(entities, random),
    );
    const surname = capitalised(popularRank(entities >> 2, random));
    yield {
      id: generatedId(rank),
      name: `${capitalised(popularRank(5000, random))} ${surname}`,
      description: `${Array.from({ length: 12 }, () => word(popularRank(100_000, random))).join(" ")}.`,
      aliases: random() < 0.2 ? [{ text: surname, count: 1 + popularRank(100, random) }] : [],
      links: targets.map(generatedId),
    };
  }
}
