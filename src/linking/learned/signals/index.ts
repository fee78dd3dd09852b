// Every signal, and the row that they fill for each candidate.
import { MISSING } from "../../../../models/forest.ts";
import type { Contest } from "../contest.ts";
import type { Scene } from "../scene.ts";
import { associations } from "./associations.ts";
import { beliefs } from "./beliefs.ts";
import { coherence } from "./coherence.ts";
import { denseContext } from "./dense-context.ts";
import { directLinks } from "./direct-links.ts";
import { fullName, fullNameBelief } from "./full-name.ts";
import { importance } from "./importance.ts";
import { mentionShape } from "./mention-shape.ts";
import { nameMatch, routes } from "./name-match.ts";
import { neighbours } from "./neighbours.ts";
import { paths } from "./paths.ts";
import { priors } from "./priors.ts";
import { sharedInLinks } from "./shared-in-links.ts";
import { sightings } from "./sightings.ts";
import type { Signal, Stage } from "./signal.ts";
import { firstContext, nearContext, sparseContext } from "./sparse-context.ts";
import { typeAgreement } from "./type-agreement.ts";
import { denseUsage, usage } from "./usage.ts";
import { wordEdges } from "./word-edges.ts";

const SIGNALS: Signal[] = [
  priors,
  routes,
  nameMatch,
  mentionShape,
  fullName,
  firstContext,
  directLinks,
  sightings,
  usage,
  beliefs,
  fullNameBelief,
  sparseContext,
  paths,
  importance,
  sharedInLinks,
  coherence,
  nearContext,
  neighbours,
  wordEdges,
  associations,
  denseContext,
  denseUsage,
  typeAgreement,
];

export interface Column {
  name: string;
  trend: number;
  signal: Signal;
  /** For a lead over the other candidates: the column that it is of. */
  leadOf?: number;
}

export const COLUMNS: Column[] = [];

for (const signal of SIGNALS) {
  const [first, written] = [COLUMNS.length, signal.columns.split(" ")];
  for (const text of written)
    COLUMNS.push({ name: text.replace(/\W/g, ""), trend: Number(text[0] === "+") - Number(text[0] === "-"), signal });
  for (const [i, text] of written.entries()) {
    if (text.endsWith("~"))
      COLUMNS.push({ ...COLUMNS[first + i], name: `${COLUMNS[first + i].name}Lead`, leadOf: first + i });
  }
}

export const WIDTH = COLUMNS.length;
export const COLUMN_NAMES = COLUMNS.map(({ name }) => name);

const LAYOUT = SIGNALS.map((signal) => ({
  signal,
  first: COLUMNS.findIndex((column) => column.signal === signal),
  leads: [...COLUMNS.keys()].filter((i) => COLUMNS[i].signal === signal && COLUMNS[i].leadOf !== undefined),
}));

/** Fills a lead's column from the one that it is of. A lone candidate leads 0. */
export function writeLead(rows: Float32Array, column: number): void {
  const source = COLUMNS[column].leadOf!;
  let best = MISSING;
  let second = MISSING;
  for (let at = source; at < rows.length; at += WIDTH) {
    second = Math.max(second, Math.min(best, rows[at]));
    best = Math.max(best, rows[at]);
  }
  for (let at = 0; at < rows.length; at += WIDTH) {
    const value = rows[at + source];
    const rival = value === best ? second : best;
    rows[at + column] = value === MISSING ? MISSING : rival === MISSING ? value : value - rival;
  }
}

/** Writes one stage's signals into the rows of some contests. */
export function measure(stage: Stage, scene: Scene, contests: Contest[]): void {
  for (const { signal, first, leads } of contests.length > 0 ? LAYOUT : []) {
    if (signal.stage !== stage) continue;
    const begin = signal.open(scene, contests);
    if (!begin) continue;
    for (const contest of contests) {
      const { candidates, rows } = contest;
      const valuesOf = begin(contest);
      for (let place = 0; place < candidates.length; place++) {
        const values = valuesOf(candidates[place], place);
        for (let i = 0, at = place * WIDTH + first; i < values.length; i++) rows[at + i] = values[i];
      }
      for (const lead of leads) writeLead(rows, lead);
    }
  }
}
