import type { LinkedMention, RankedCandidate } from "../../../src/documents/document.ts";
import { deepest } from "../../../src/kb/types.ts";
import type { Describe, Editor } from "./context.ts";
import { contributionsViews, signalsView } from "./contributions-view.ts";
import { type Correction, isCorrected, isSaidNil } from "./corrections.ts";
import { button, type Child, html } from "./dom.ts";
import { entityView } from "./entity-view.ts";
import { percent } from "./format.ts";
import { searchView } from "./search-view.ts";

/** The contributions of later candidates are folded away. */
const OPEN_CANDIDATES = 2;
const SHOWN_TYPES = 3;

type Correct = (correction: Correction) => void;

/** A corrected mention has no rivals left, so its former ones are offered again. */
function candidatesOf(mention: LinkedMention, editor?: Editor): RankedCandidate[] {
  const { ranking = [] } = mention;
  const former = editor && isCorrected(mention) ? editor.formerRanking(mention) : [];
  return [...ranking.filter(({ entity }) => !former.some((other) => other.entity === entity)), ...former];
}

function pinButton({ entity, name }: RankedCandidate, isPinned: boolean, correct: Correct): HTMLElement {
  const label = isPinned ? "Unpin" : "Pin";
  return button(`pin ${entity}`, label, () => correct(isPinned ? "undo" : { pin: entity }), {
    class: isPinned && "on",
    "aria-label": `${label} ${name}`,
  });
}

function candidateList(mention: LinkedMention, describe: Describe, editor?: Editor, correct?: Correct): HTMLElement {
  const candidates = candidatesOf(mention, editor);
  if (candidates.length === 0) return html("p", { class: "hint" }, "It has no candidate.");
  const contributions = contributionsViews(candidates);
  const items = candidates.map((candidate, place) => {
    const { entity, name, score } = candidate;
    const isRanked = !mention.ranking?.includes(candidate) || !isCorrected(mention);
    return html(
      "li",
      { class: entity === mention.entity && "winner" },
      html(
        "div",
        { class: "heading" },
        html("strong", {}, name),
        isRanked && html("span", { class: "score", "--size": score }, percent(score)),
        correct && pinButton(candidate, entity === mention.pin, correct),
      ),
      entityView(entity, describe),
      isRanked &&
        html(
          "details",
          { open: place < OPEN_CANDIDATES },
          html("summary", {}, contributions[place] ? "What pushed it up or down" : "Signals"),
          contributions[place] ?? signalsView(candidate),
        ),
    );
  });
  return html("ol", { class: "candidates" }, items);
}

function verdict(mention: LinkedMention, isEditable: boolean): string {
  const { entity, score, types } = mention;
  const kinds = deepest(types).slice(0, SHOWN_TYPES).join(" ");
  if (isCorrected(mention))
    return `${entity === null ? "Set to NIL" : "Pinned"}.${isEditable ? " The scores are from before that." : ""}`;
  return [`${percent(score)} sure${entity === null ? " that the KB lacks it" : ""}`, kinds].filter(Boolean).join(" · ");
}

/** One mention with its candidates, and the ways to correct it. `namesakes` have its text, and include it. */
export function mentionView(
  mention: LinkedMention,
  namesakes: LinkedMention[],
  describe: Describe,
  editor?: Editor,
): Child {
  const heading = [
    html("h2", {}, mention.text, html("span", { class: "arrow" }, " → "), mention.name ?? "NIL"),
    html("p", { class: "hint" }, verdict(mention, editor !== undefined)),
  ];
  if (!editor) return [heading, candidateList(mention, describe)];

  // Where namesakes were corrected together, the next correction is for them all too.
  const areAlike = namesakes.every((other) => other.pin === mention.pin && isSaidNil(other) === isSaidNil(mention));
  const all = html("input", { type: "checkbox", "data-key": "all", checked: isCorrected(mention) && areAlike });
  const correct: Correct = (correction) => editor.correct(all.checked ? namesakes : [mention], correction);
  const isNil = isSaidNil(mention);
  return [
    heading,
    namesakes.length > 1 &&
      html("label", { class: "all" }, all, `Correct all ${namesakes.length} mentions with this text`),
    candidateList(mention, describe, editor, correct),
    html(
      "div",
      { class: "actions" },
      button("nil", "None of these (NIL)", () => correct(isNil ? "undo" : "nil"), {
        class: isNil && "on",
        "aria-pressed": String(isNil),
      }),
      button("remove", "Not a name", () => correct("remove")),
    ),
    searchView((pin) => correct({ pin })),
  ];
}
