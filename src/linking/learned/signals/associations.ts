import { cuesOf, traitsOf } from "../cues.ts";
import type { Signal } from "./signal.ts";

/** What training has seen go together: "in" before a town, a score after a team. */
export const associations: Signal = {
  group: "associations",
  stage: "mention",
  columns: "+association~",
  open: (scene) => (contest) => {
    const [cues, traits] = [cuesOf(scene, contest), traitsOf(scene, contest)];
    const nil = scene.weights.associations.score(cues, traits.at(-1)!);
    return (_, place) => [scene.weights.associations.score(cues, traits[place]) - nil];
  },
};
