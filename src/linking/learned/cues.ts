// What the associations pair up: the cues around a mention, and the traits of its candidates and of NIL.
import type { KbEntity } from "../../kb/knowledge-base.ts";
import { FUNCTION_WORDS } from "../../text/english.ts";
import { startsAsian } from "../../text/han.ts";
import { hashOf, mixed } from "../../text/terms.ts";
import type { Contest } from "./contest.ts";
import type { WideName } from "./names.ts";
import type { Scene } from "./scene.ts";

const NEAR_TERMS = 6;
/** Chinese has a term for each character and each pair of them, and its short texts are all near. */
const NEAR_HAN_TERMS = 30;
const OPENING_TERMS = 3;
const CARRIAGE_RETURN = 0x0d;
const NAME_TRAITS = 3;
const [ANY, NIL] = ["any", "nil"].map((word) => mixed(0, hashOf(word)));

/** A hash of some characters in which every run of digits, of capitals or of other letters is alike. */
function shapeOf(text: string, start: number, end: number): number {
  let hash = 0;
  for (let at = Math.max(0, start), last = -1; at < end && at < text.length; at++) {
    const unit = text.charCodeAt(at);
    if (unit === CARRIAGE_RETURN) continue;
    const kind =
      unit >= 0x30 && unit <= 0x39
        ? 0
        : unit >= 0x41 && unit <= 0x5a
          ? 1
          : (unit >= 0x61 && unit < 0x2000) || (unit >= 0x3400 && unit < 0xf000)
            ? 2
            : unit;
    if (kind !== last) hash = mixed(hash, kind + 1);
    last = kind;
  }
  return hash;
}

function addNew(cues: number[], terms: number[]): void {
  for (let i = 0; i < terms.length; i++)
    if (!FUNCTION_WORDS.has(terms[i]) && !cues.includes(terms[i])) cues.push(terms[i]);
}

export function cuesOf(scene: Scene, { name, span }: Contest): number[] {
  const { text, terms, weights } = scene;
  const isAsian = startsAsian(name.key);
  // Pairs of characters that were learnt in one field are noise in another.
  if (isAsian && weights.isGeneral) return [];
  const { start, end } = span!;
  const { before, after } = scene.termsAround(span!, isAsian ? NEAR_HAN_TERMS : NEAR_TERMS);
  const cues = [
    before.at(-1) ?? 0,
    before.at(-2) ?? 0,
    after.at(0) ?? 0,
    after.at(1) ?? 0,
    shapeOf(text, start - 3, start),
    shapeOf(text, end, end + 4),
    shapeOf(text, start, end),
    name.terms.at(-1) ?? 0,
    ANY,
  ];
  for (let role = 0; role < cues.length; role++) cues[role] = mixed(role + 1, cues[role]);
  for (let i = 0; i < OPENING_TERMS && i < terms.hashes.length; i++) cues.push(mixed(0, terms.hashes[i]));
  addNew(cues, before);
  addNew(cues, after);
  return cues;
}

/** Weights for one KB also tell its entities apart. */
export function traitsOf({ tools: { space }, weights }: Scene, name: WideName, entity: KbEntity): number[] {
  const { kind, nameTerms } = space.of(entity);
  const traits = kind.slice();
  for (let i = nameTerms.length - 1; i >= 0 && traits.length < kind.length + NAME_TRAITS; i--)
    if (!name.terms.includes(nameTerms[i])) traits.push(mixed(1, nameTerms[i]));
  if (traits.length === kind.length) traits.push(ANY);
  if (weights.knowsEntities) traits.push(mixed(2, hashOf(entity.id)));
  return traits;
}

export function nilTraitsOf({ weights }: Scene, { key }: WideName): number[] {
  return weights.knowsEntities ? [NIL, mixed(3, hashOf(key))] : [NIL];
}
