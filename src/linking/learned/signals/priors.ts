import { MISSING } from "../../../../models/forest.ts";
import { hasAlias } from "../wide-finder.ts";
import type { Signal } from "./signal.ts";

/** How often the KB's texts link to an entity, by this name and at all. */
export const priors: Signal = {
  group: "priors",
  stage: "name",
  columns:
    "+prior~ +aliasLinks +aliasShare +spellingShare +looseLinks -rivalLinks anchors~ inLinks givenPopularity +prominence senses candidates wereGiven -kbSize",
  open:
    ({ hasLinks, tools: { kb } }) =>
    (contest) => {
      const { candidates, name } = contest;
      // In a small KB, a name is seldom there by accident.
      const size = Math.log10(kb.manifest.counts.entities);
      let links = 0;
      let exactLinks = 0;
      let most = 0;
      let senses = 0;
      for (const candidate of candidates) {
        links += candidate.evidence.links;
        exactLinks += candidate.evidence.exactLinks;
        most = Math.max(most, candidate.popularity + candidate.anchors);
        senses += Number(hasAlias(candidate));
      }
      return ({ entity, prior, evidence, popularity, anchors }) => [
        prior,
        Math.log1p(evidence.links),
        (evidence.links + 0.1) / (links + 1),
        (evidence.exactLinks + 0.1) / (exactLinks + 1),
        Math.log1p(evidence.looseLinks),
        Math.log1p(links - evidence.links),
        Math.log1p(anchors),
        // A given popularity may be in any unit, so only weights trained on this KB can read it.
        entity.isPopularityGiven || !hasLinks ? MISSING : Math.log1p(popularity),
        entity.isPopularityGiven ? Math.log1p(popularity) : MISSING,
        most > 0 ? (popularity + anchors) / most : 1,
        senses,
        candidates.length,
        Number(name.wereGiven),
        size,
      ];
    },
};
