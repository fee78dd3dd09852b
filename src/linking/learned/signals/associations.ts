import { cuesOf, nilTraitsOf, traitsOf } from "../cues.ts";
import type { Signal } from "./signal.ts";

/** What training has seen go together: "in" before a town, a score after a team. */
export const associations: Signal = {
  group: "associations",
  stage: "mention",
  columns: "+association~",
  open: (scene) => (contest) => {
    const { associations: learnt } = scene.weights;
    const cues = cuesOf(scene, contest);
    const nil = learnt.score(cues, nilTraitsOf(scene, contest.name));
    return ({ entity }) => [learnt.score(cues, traitsOf(scene, contest.name, entity)) - nil];
  },
};
