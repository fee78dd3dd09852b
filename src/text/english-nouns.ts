import { createRequire } from "node:module";
import type winkNLP from "wink-nlp";
import type { Model, WinkMethods } from "wink-nlp";

const TOKEN = /\p{L}[\p{L}\p{M}\p{N}]*|[.,;:]/gu;
/** What the tagger reads in place of a word that it does not know. */
const SOME_NOUN = "thing";
/** Adjectives too, as the tagger takes many a noun for one: "the only metal that". */
const NOUN_TAGS = new Set(["NOUN", "PROPN", "ADJ"]);

interface Tagger {
  nlp: WinkMethods;
  /** Whether a text is exactly one token of the lexicon. */
  knows: (word: string) => boolean;
}

let tagger: Tagger | undefined;

function loadTagger(): Tagger {
  const require = createRequire(import.meta.url);
  const nlp = (require("wink-nlp") as typeof winkNLP)(require("wink-eng-lite-web-model") as Model, ["pos"]);
  const lexicon = nlp.readDoc("") as unknown as { isLexeme(word: string): number[] | null };
  return { nlp, knows: (word) => lexicon.isLexeme(word)?.length === 1 };
}

/**
 * The nouns of a text, with every word that the tagger does not know. Those never reach it: wink-nlp keeps each new
 * word for good, which grows without end and makes one text's tags depend on the texts before it.
 */
export function englishNouns(text: string): string[] {
  const { nlp, knows } = (tagger ??= loadTagger());
  const words = text.match(TOKEN) ?? [];
  const known = words.map((word) => [word, word.toLowerCase()].find(knows));
  const tokens = nlp.readDoc(known.map((word) => word ?? SOME_NOUN).join(" ")).tokens();
  // oxlint-disable-next-line typescript/unbound-method -- wink-nlp knows its helpers by identity
  const tags = tokens.out(nlp.its.pos);
  return words.filter((word, i) => word.length > 1 && (known[i] === undefined || NOUN_TAGS.has(tags[i])));
}
