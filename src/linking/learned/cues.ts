// What the associations pair up: the cues around a mention, and the traits of its candidates and of NIL.
import { FUNCTION_WORDS } from "../../text/english.ts";
import { hashOf, mixed } from "../../text/terms.ts";
import type { Contest } from "./contest.ts";
import type { Scene } from "./scene.ts";

const NEAR_TERMS = 6;
/** Chinese has a term for each character and each pair of them, and its short texts are all near. */
const NEAR_HAN_TERMS = 30;
const OPENING_TERMS = 3;
const [ANY, NIL] = ["any", "nil"].map((word) => mixed(0, hashOf(word)));

/** Some characters with every number, capital and small letter alike, as in ` 0 0\n`. */
const shapeOf = (text: string): number =>
  hashOf(
    text
      .replace(/\d+/g, "0")
      .replace(/\p{Lu}+/gu, "A")
      .replace(/[\p{Ll}\p{Lo}]+/gu, "a"),
  );

export function cuesOf(scene: Scene, { name, span }: Contest): number[] {
  const { text, terms } = scene;
  const [before, after] = scene.termsAround(span!, name.key.charCodeAt(0) >= 0x2e80 ? NEAR_HAN_TERMS : NEAR_TERMS);
  const placed = [
    before.at(-1),
    before.at(-2),
    after[0],
    after[1],
    shapeOf(text.slice(Math.max(0, span!.start - 3), span!.start)),
    shapeOf(text.slice(span!.end, span!.end + 4)),
    shapeOf(name.text),
    name.terms.at(-1),
  ].map((cue, role) => mixed(role + 1, cue ?? 0));
  const near = [...new Set([...before, ...after])].filter((term) => !FUNCTION_WORDS.has(term));
  return [ANY, ...placed, ...near, ...terms.hashes.slice(0, OPENING_TERMS).map((term) => mixed(0, term))];
}

/** For each candidate, and last for NIL. Weights for one KB also tell its entities apart, and each name's NIL. */
export function traitsOf({ tools: { space }, weights }: Scene, { name, candidates }: Contest): number[][] {
  const traits = candidates.map(({ entity }) => {
    const { kind, nameTerms } = space.of(entity);
    const rest = nameTerms.filter((term) => !name.terms.includes(term)).slice(-3);
    const all = [...kind, ...(rest.length > 0 ? rest.map((term) => mixed(1, term)) : [ANY])];
    return weights.knowsEntities ? [...all, mixed(2, hashOf(entity.id))] : all;
  });
  return [...traits, weights.knowsEntities ? [NIL, mixed(3, hashOf(name.key))] : [NIL]];
}
