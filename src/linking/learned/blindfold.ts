/** What a training example must not see of the KB. */
export interface Blindfold {
  /** The page that it is from, which leaves the graph. */
  page?: number;
  /** That page's links, which leave the counts: by anchor and then by entity, and by entity alone. */
  links: Map<string, Map<number, number>>;
  linksTo: Map<number, number>;
  /** Entities that the KB is to lack, so that their mentions are examples of NIL. */
  hidden: Set<number>;
}

export const NO_BLINDFOLD: Blindfold = { links: new Map(), linksTo: new Map(), hidden: new Set() };
