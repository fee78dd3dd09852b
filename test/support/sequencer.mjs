import Sequencer from "@jest/test-sequencer";

const SLOWEST = /own-server|faults|submit|worker\.|push|tuned|large|training.types/;

/** Starts the slowest files first, so that none runs alone at the end. In a fresh clone, Jest would go by their size. */
export default class SlowestFirst extends Sequencer {
  sort(tests) {
    const rank = ({ path }) => Number(!SLOWEST.test(path.split(/[\\/]test[\\/]/).at(-1)));
    return super.sort(tests).sort((a, b) => rank(a) - rank(b));
  }
}
