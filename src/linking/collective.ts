import { byPosition } from "../text/offsets.ts";
import { type BsaedTools, contenders, rankWindow, unopposed } from "./bsaed.ts";
import type { Explainer } from "./explain.ts";
import type { Name, NamedSpan } from "./names.ts";
import type { Ranking } from "./ranking.ts";
import { windowsOf } from "./windows.ts";

const CONFIDENT_SCORE = 0.9;
/** Of confident links, and again of pins. */
const MAX_CARRIED = 24;

/** The entities that one window hands to the next: the document's pins, and the latest confident links. */
class Carry {
  readonly #pins: NamedSpan[];
  readonly #confident = new Map<string, Name>();
  #nextPin = 0;

  constructor(spans: NamedSpan[]) {
    this.#pins = spans.filter(({ name }) => name.isPinned).sort(byPosition);
  }

  note(name: Name, { candidates: [winner] }: Ranking): void {
    if (!winner || winner.score < CONFIDENT_SCORE) return;
    this.#confident.delete(winner.entity.id);
    this.#confident.set(winner.entity.id, { text: name.text, candidates: [{ entity: winner.entity, prior: 1 }] });
    if (this.#confident.size > MAX_CARRIED) this.#confident.delete(this.#confident.keys().next().value!);
  }

  /** What joins the window that starts at `position`, beside its own names. */
  into(names: Set<Name>, position: number): Name[] {
    while (this.#pins[this.#nextPin]?.start < position) this.#nextPin++;
    const nearPins = this.#pins.slice(Math.max(0, this.#nextPin - MAX_CARRIED / 2), this.#nextPin + MAX_CARRIED / 2);
    const texts = new Set(Array.from(names, ({ text }) => text));
    const carried = [...this.#confident.values()].filter(({ text }) => !texts.has(text));
    const pinned = nearPins.map(({ name }) => name).filter((name) => !names.has(name));
    return [...new Map([...carried, ...pinned].map((name) => [name.candidates[0].entity.id, name])).values()];
  }
}

/** Ranks every mention of a document, window by window. */
export async function rankCollectively(
  text: string,
  spans: NamedSpan[],
  tools: BsaedTools,
  explainer?: Explainer,
): Promise<Map<NamedSpan, Ranking>> {
  const rankings = new Map<NamedSpan, Ranking>();
  const carry = new Carry(spans);
  for (const window of windowsOf(text, spans, (name) => contenders(name).length)) {
    const names = new Set(window.spans.map(({ name }) => name));
    const hasChoice = window.spans.some(({ name }) => contenders(name).length > 1);
    const members = [...names, ...carry.into(names, window.spans[0].start)];
    const result = hasChoice || explainer ? await rankWindow(members, window.context, tools) : undefined;
    if (result) explainer?.addSupport(result, names);
    for (const span of window.spans) {
      const ranking = result?.rankings.get(span.name) ?? unopposed(span.name);
      rankings.set(span, ranking);
      carry.note(span.name, ranking);
    }
  }
  return rankings;
}
