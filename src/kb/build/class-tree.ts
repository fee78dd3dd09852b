import { compareText } from "../../text/names.ts";
import { typeStep } from "../types.ts";

/** The classes at which a path starts. Above them, Wikidata's tree is philosophy. */
const ROOTS = new Map(
  Object.entries({
    Q5: "/person",
    Q95074: "/character",
    Q6256: "/location/country",
    Q515: "/location/city",
    Q486972: "/location/settlement",
    Q56061: "/location/region",
    Q41176: "/location/building",
    Q811979: "/location/structure",
    Q618123: "/location",
    Q2221906: "/location",
    Q783794: "/organization/company",
    Q4830453: "/organization/company",
    Q12973014: "/organization/sports_team",
    Q43229: "/organization",
    Q1656682: "/event",
    Q1190554: "/event",
    Q7397: "/product/software",
    Q2424752: "/product",
    Q17537576: "/work",
    Q386724: "/work",
    Q16521: "/species",
    Q11173: "/chemical",
    Q12136: "/disease",
    Q34770: "/language",
  }),
);

export interface WikidataClass {
  label: string | null;
  superclasses: string[];
}

/** Wikidata's classes, which have many parents and some loops, as a tree. */
export class ClassTree {
  readonly #classes: Map<string, WikidataClass>;
  readonly #children = new Map<string, string[]>();
  readonly #paths = new Map<string, string>();

  /** `classes` holds the ancestors of each class in it. */
  constructor(classes: Map<string, WikidataClass>) {
    this.#classes = classes;
    const ids = [...classes.keys()].sort(compareText);
    for (const id of ids) {
      for (const parent of classes.get(id)!.superclasses) {
        if (!this.#children.has(parent)) this.#children.set(parent, []);
        this.#children.get(parent)!.push(id);
      }
    }
    this.#spread(ROOTS);
    const strays = ids.filter((id) => !this.#paths.has(id) && classes.get(id)!.superclasses.length === 0);
    this.#spread(new Map(strays.map((id) => [id, `/other/${this.#step(id)}`])));
  }

  /** A class's path by its shortest route to a root. */
  typeOf(id: string): string {
    return this.#paths.get(id) ?? `/other/${this.#step(id)}`;
  }

  /** Some classes, with all their subclasses. */
  descendants(ids: string[]): Set<string> {
    const found = new Set(ids);
    for (const id of found) for (const child of this.#children.get(id) ?? []) found.add(child);
    return found;
  }

  #step(id: string): string {
    return typeStep(this.#classes.get(id)?.label || id);
  }

  /** Breadth first, as a map's iterator visits what is added behind it. */
  #spread(roots: Map<string, string>): void {
    const reached = new Map(roots);
    for (const [id, path] of reached) {
      this.#paths.set(id, path);
      for (const child of this.#children.get(id) ?? []) {
        if (!reached.has(child) && !this.#paths.has(child)) reached.set(child, `${path}/${this.#step(child)}`);
      }
    }
  }
}
