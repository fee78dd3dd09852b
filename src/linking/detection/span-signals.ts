import { MISSING } from "../../../models/forest.ts";
import { TITLES } from "../../text/english.ts";
import { hashOf } from "../../text/terms.ts";
import { linkProbability, linksOf } from "./namelike.ts";
import { CALENDAR, CASE, GAP, type Page } from "./page.ts";
import { type Proposal, rangeKey } from "./proposals.ts";

/** What a proposal is judged within. */
export interface Setting {
  page: Page;
  proposals: Map<number, Proposal>;
  /** The hashes of the words that the user's documents mostly write in lower case. */
  commonWords?: Set<number>;
  entityCount: number;
}

type SpanSignal = [columns: string, measure: (proposal: Proposal, setting: Setting) => number[]];

const SUFFIX =
  /^(?:inc|corp|corporation|co|company|ltd|limited|plc|llc|gmbh|ag|sa|nv|group|holdings|bank|association|university|institute|party|union|council|committee|ministry|department|agency|exchange|club|cup|league|open|airlines|systems|industries|street|river|county|city)$/;
const VERDICTS = { no: 0, "if capitals tell": 1, yes: 2 };

/** What is known of one word, in or beside a span. */
const word = (place: string, at: (proposal: Proposal) => number): SpanSignal => [
  ["Case", "Commonness", "Role", "Length", "Lowered", "Capitalised", "Links", "Gap"]
    .map((column) => place + column)
    .join(" "),
  (proposal, { page, proposals, commonWords }) => {
    const i = at(proposal);
    const key = page.keys[i] as string | undefined;
    if (key === undefined) return [MISSING, MISSING, MISSING, MISSING, MISSING, MISSING, MISSING, GAP.line];
    const hit = proposals.get(rangeKey(i, i))?.hit;
    return [
      page.cases[i],
      page.commonness[i],
      TITLES.has(key) ? -1 : Number(SUFFIX.test(key)),
      key.length,
      Number(page.lowered.has(key) || commonWords?.has(hashOf(key)) === true),
      Number(page.capitalised.has(key)),
      hit ? Math.log1p(linksOf(hit.spellings)) : MISSING,
      page.gaps[i],
    ];
  },
];

const SIGNALS: SpanSignal[] = [
  word("before", ({ first }) => first - 1),
  word("first", ({ first }) => first),
  word("last", ({ last }) => last),
  word("after", ({ last }) => last + 1),
  [
    "verdict links linkShare isSpeltSo hasLowerSpelling spellingShare entityCount",
    ({ hit, start, end }, { page, entityCount }) => {
      if (!hit) return [MISSING, MISSING, MISSING, MISSING, MISSING, MISSING, Math.log10(entityCount)];
      const written = page.words.original.text.slice(start, end);
      const texts = hit.spellings.map(({ text }) => text);
      return [
        VERDICTS[hit.verdict],
        Math.log1p(linksOf(hit.spellings)),
        linkProbability(hit.spellings) ?? MISSING,
        Number(texts.includes(written)),
        Number(texts.some((text) => text === text.toLowerCase())),
        (linksOf(hit.spellings.filter(({ text }) => text === written)) + 0.5) / (linksOf(hit.spellings) + 1),
        Math.log10(entityCount),
      ];
    },
  ],
  [
    "words lowerWords rarest commonest hasTitle hasSuffix capitalsAround lowerAround pageCapitals",
    ({ first, last }, { page }) => {
      const [commonness, keys] = [page.commonness.slice(first, last + 1), page.keys.slice(first, last + 1)];
      return [
        last - first + 1,
        page.cases.slice(first, last + 1).filter((written) => written === CASE.lower).length,
        Math.min(...commonness),
        Math.max(...commonness),
        Number(keys.slice(0, -1).some((key) => TITLES.has(key))),
        Number(keys.slice(0, -1).some((key) => SUFFIX.test(key))),
        ...page.capitalsAround(first, last),
        Number(page.capitalised.size > 0 || page.hasCapital(0)),
      ];
    },
  ],
  [
    // Trees would spend most of their depth on finding this out.
    "isWholeRun",
    ({ first, last }, { page }) => {
      const goesOn = (word: number, gap: number): boolean =>
        page.hasCapital(word) && page.commonness[word] < CALENDAR && page.gaps[gap] <= GAP.space;
      const isRun = page.hasCapital(first) && page.hasCapital(last) && page.commonness[first] < CALENDAR;
      return [Number(isRun && !goesOn(first - 1, first) && !goesOn(last + 1, last + 1))];
    },
  ],
  [
    "aliasAround aliasAcross aliasAtStart aliasAtEnd",
    ({ first, last }, { proposals }) => {
      const values = [0, 0, 0, 0];
      for (let from = Math.max(0, first - 4); from <= last; from++) {
        for (let to = Math.max(from, first); to <= last + 4; to++) {
          if ((from === first && to === last) || !proposals.get(rangeKey(from, to))?.hit) continue;
          const isWithin = from >= first && to <= last;
          const kind = from <= first && to >= last ? 0 : !isWithin ? 1 : from === first ? 2 : to === last ? 3 : -1;
          if (kind >= 0) values[kind] = Math.max(values[kind], to - from + 1);
        }
      }
      return values;
    },
  ],
];

export const SPAN_SIGNALS = SIGNALS.flatMap(([columns]) => columns.split(" "));

/** Fills a row with what tells whether a proposal is one whole name. */
export function measureSpan(proposal: Proposal, setting: Setting, row: Float32Array): Float32Array {
  let column = 0;
  for (const [, measure] of SIGNALS) for (const value of measure(proposal, setting)) row[column++] = value;
  return row;
}
