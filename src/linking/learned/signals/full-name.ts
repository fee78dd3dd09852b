import { MISSING } from "../../../../models/forest.ts";
import { isPerson } from "../../antecedents.ts";
import { hasAlias } from "../wide-finder.ts";
import type { Signal } from "./signal.ts";
import { commonnessOf } from "../../../text/english.ts";

/** What a longer name in the document says of its short form. "Jordan" follows "Michael Jordan", but not "Bank of Jordan". */
export const fullName: Signal = {
  group: "full names",
  stage: "name",
  columns: "+fullPrior fullPart fullIsAlias fullIsPerson fullCommonness",
  open:
    () =>
    ({ name: { full, bare } }) => {
      if (!full) return () => [0, MISSING, MISSING, MISSING, MISSING];
      const part = full.key.endsWith(` ${bare}`) ? 0 : full.key.startsWith(`${bare} `) ? 1 : 2;
      const best = full.candidates.at(0);
      const isAlias = best !== undefined && (hasAlias(best) || full.isPinned === true);
      const others = full.key.split(" ").filter((word) => !bare.includes(word));
      const values = [
        part,
        Number(isAlias),
        Number(isAlias && isPerson(best.entity)),
        Math.max(0, ...others.map(commonnessOf)),
      ];
      return ({ fullPrior }) => [fullPrior, ...values];
    },
};

/** The same, once the longer name has been ranked. */
export const fullNameBelief: Signal = {
  group: "full names",
  stage: "graph",
  columns: "+fullBelief fullNil",
  open:
    ({ names }) =>
    ({ name }) => {
      const full = name.full && names.find((other) => other.name === name.full);
      if (!full) return () => [0, MISSING];
      return ({ entity }) => [
        full.beliefs[full.candidates.findIndex((other) => other.entity.number === entity.number)] ?? 0,
        full.nil,
      ];
    },
};
