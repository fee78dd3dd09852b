import { commonnessOf } from "../../../text/english.ts";
import { shortForms } from "../../short-forms.ts";
import type { Signal } from "./signal.ts";

/** What the mention's own words say, whichever the candidate. A short or common one is likelier to mean something else. */
export const mentionShape: Signal = {
  group: "name match",
  stage: "name",
  columns: "mentionTerms mentionLength capitals mentionRarity commonness looksPersonal",
  open:
    ({ tools: { space } }) =>
    ({ name: { text, key, terms } }) => {
      const values = [
        terms.length,
        key.length,
        text === text.toLowerCase() ? 0 : text === text.toUpperCase() ? 2 : 1,
        Math.max(0, ...terms.map((term) => space.rarity(term))),
        commonnessOf(key.slice(key.lastIndexOf(" ") + 1)),
        Number(terms.length > 1 && shortForms(text).surnames.length > 0),
      ];
      return () => values;
    },
};
