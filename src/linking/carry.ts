import type { KbEntity } from "../kb/knowledge-base.ts";
import { byPosition } from "../text/offsets.ts";
import type { Name, NamedSpan } from "./names.ts";
import type { Ranking } from "./ranking.ts";

const CONFIDENT_SCORE = 0.9;
/** Of confident links, and again of pins. */
const MAX_CARRIED = 24;

/** The entities that one window hands to the next: the document's pins, and the latest confident links. */
export class Carry<Kind extends Name> {
  readonly #pins: NamedSpan<Kind>[];
  readonly #settled: (name: Kind, entity: KbEntity) => Kind;
  readonly #confident = new Map<string, [Kind, KbEntity]>();
  #nextPin = 0;

  /** `settled` gives a name with one entity as its only candidate. */
  constructor(spans: NamedSpan<Kind>[], settled: (name: Kind, entity: KbEntity) => Kind) {
    this.#pins = spans.filter(({ name }) => name.isPinned).sort(byPosition);
    this.#settled = settled;
  }

  note(name: Kind, { candidates: [winner] }: Ranking): void {
    if (!winner || winner.score < CONFIDENT_SCORE) return;
    this.#confident.delete(winner.entity.id);
    this.#confident.set(winner.entity.id, [name, winner.entity]);
    if (this.#confident.size > MAX_CARRIED) this.#confident.delete(this.#confident.keys().next().value!);
  }

  /** What joins the window that starts at `position`, beside its own names. */
  into(names: Set<Kind>, position: number): Kind[] {
    while (this.#pins[this.#nextPin]?.start < position) this.#nextPin++;
    const nearPins = this.#pins.slice(Math.max(0, this.#nextPin - MAX_CARRIED / 2), this.#nextPin + MAX_CARRIED / 2);
    const texts = new Set(Array.from(names, ({ text }) => text));
    const carried = [...this.#confident.values()]
      .filter(([{ text }]) => !texts.has(text))
      .map((link) => this.#settled(...link));
    const pinned = nearPins.map(({ name }) => name).filter((name) => !names.has(name));
    return [...new Map([...carried, ...pinned].map((name) => [name.candidates[0].entity.id, name])).values()];
  }
}
