import { type Forest, MISSING } from "../../../models/forest.ts";
import { Contest, newRows } from "./contest.ts";
import type { WideName } from "./names.ts";
import type { Scene } from "./scene.ts";
import { measure, WIDTH } from "./signals/index.ts";

/** A candidate goes on to the later stages with this much belief, if it is among the best. */
const MIN_BELIEF = 0.007;
const MAX_CONTENDERS = 8;
/** Where a window has few names, each may have its share of this many instead. */
const SHARED_CONTENDERS = 24;
/** An answer that is surer than this is left as it is by the second stage. */
const SURE = 0.98;
/** The same for the encoder, which overturns the more, the more it has learnt of the KB. */
const SURE_WITHOUT_ENCODER = { plain: 0.8, typed: 0.93, used: 0.985 };
/** The encoder reads only the entities that still have a chance. */
const MIN_DENSE_BELIEF = 0.02;
const PINNED_LOGIT = 30;

/** The stages that have trees. */
export type Level = "name" | "mention" | "dense";

/** Sees each contest of one level before its trees do. The cascade stops there. */
export interface Observer {
  level: Level;
  see(contest: Contest, scene: Scene): void;
}

/** A mention's contests, the last first. Each has the candidates that the one before it left in the running. */
export type Verdict = Contest[];

const isOpen = (contest: Contest, sure: number): boolean =>
  !contest.name.isPinned && contest.candidates.length > 0 && contest.certainty < sure;

function addScores(forest: Forest, contests: Contest[]): void {
  for (const contest of contests) {
    for (let place = 0; place < contest.logits.length; place++)
      contest.logits[place] += forest.score(contest.rows, place * WIDTH);
    contest.forest = forest;
    contest.believe();
  }
}

/** The first mention of each name that is likely NIL, and will need types. */
function strangersAmong(verdicts: Verdict[], { untyped }: Scene): Contest[] {
  return verdicts
    .map(([contest]) => contest)
    .filter(({ name, nil, certainty }) => nil === certainty && untyped.delete(name));
}

/** Ranks the mentions of one window. `lent` are names from elsewhere in the document. Gives nothing to an observer. */
export async function runCascade(scene: Scene, lent: WideName[], observer?: Observer): Promise<Verdict[]> {
  const { spans } = scene;
  const isObserved = (level: Level, contests: Contest[]): boolean => {
    if (observer?.level === level) for (const contest of contests) observer.see(contest, scene);
    return observer?.level === level;
  };
  const own = spans.map(({ name }) => name);
  const names = [...new Set([...own, ...own.flatMap(({ full }) => full ?? []), ...lent])];
  const firsts = new Map(
    names.map((name) => [
      name,
      new Contest(name, name.candidates, newRows(name.candidates.length * WIDTH).fill(MISSING)),
    ]),
  );
  scene.names = [...firsts.values()];
  const ranked = scene.names.filter(({ name }) => !name.isPinned && name.candidates.length > 0);
  measure("name", scene, ranked);
  if (isObserved("name", ranked)) return [];
  addScores(scene.weights.name, ranked);
  for (const contest of scene.names) {
    if (contest.name.isPinned) contest.logits.fill(PINNED_LOGIT);
    contest.believe();
  }

  const limit = Math.max(MAX_CONTENDERS, Math.floor(SHARED_CONTENDERS / names.length));
  const seconds = new Map(Array.from(firsts, ([name, contest]) => [name, contest.narrowed(MIN_BELIEF, limit)]));
  scene.names = [...seconds.values()];
  measure(
    "graph",
    scene,
    scene.names.filter((contest) => isOpen(contest, SURE)),
  );
  scene.mentions = spans.map((span) => seconds.get(span.name)!.at(span));
  const open = scene.mentions.filter((contest) => isOpen(contest, SURE));
  measure("mention", scene, open);
  if (isObserved("mention", open)) return [];
  addScores(scene.weights.mention, open);

  const verdicts = scene.mentions.map((contest) => [contest, firsts.get(contest.name)!]);
  const { dense } = scene.tools;
  if (!dense) return verdicts;
  const sure = SURE_WITHOUT_ENCODER[dense.usage ? "used" : observer || dense.hasOwnTypes ? "typed" : "plain"];
  const doubted = verdicts.filter(
    ([contest]) => isOpen(contest, sure) && Math.max(...contest.beliefs) >= MIN_DENSE_BELIEF,
  );
  for (const verdict of doubted) verdict.unshift(verdict[0].narrowed(MIN_DENSE_BELIEF, limit));
  const lasts = doubted.map(([contest]) => contest);
  await dense.reader.read(scene.text, new Set(lasts), strangersAmong(verdicts, scene));
  measure("dense", scene, lasts);
  if (!isObserved("dense", lasts)) addScores(dense.forest, lasts);
  return verdicts;
}
