import { MISSING } from "../../../../models/forest.ts";
import { wordBoundaries } from "../../../text/boundaries.ts";
import { startsAsian } from "../../../text/han.ts";
import { isChinese } from "../../../text/language.ts";
import type { Signal } from "./signal.ts";

const REACH = 8;

/** In Chinese, whether a dictionary word runs over either end of the mention, and how many words the mention is. */
export const wordEdges: Signal = {
  group: "name match",
  stage: "mention",
  columns: "-cutsBefore -cutsAfter mentionWords",
  open({ text, tools: { kb } }) {
    if (!isChinese(kb.manifest.language)) return undefined;
    return ({ span }) => {
      const { start, end } = span!;
      if (!startsAsian(text, start)) return () => [0, 0, MISSING];
      const from = Math.max(0, start - REACH);
      const marks = wordBoundaries(text.slice(from, end + REACH), "zh").subarray(start - from, end - from + 1);
      const values = [1 - marks[0], 1 - marks.at(-1)!, marks.subarray(1, -1).reduce((sum, mark) => sum + mark, 1)];
      return () => values;
    };
  },
};
