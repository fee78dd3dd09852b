import Sequencer from "@jest/test-sequencer";

const SLOWEST = ["neo4j/own-server", "workers/faults", "workers/submit", "workers/worker", "neo4j/push", "cross/tuned"];

/** Starts the slowest files first, so that none runs alone at the end. In a fresh clone, Jest would go by their size. */
export default class SlowestFirst extends Sequencer {
  sort(tests) {
    const rank = ({ path }) => SLOWEST.toReversed().findIndex((name) => path.replaceAll("\\", "/").includes(name));
    return super.sort(tests).sort((a, b) => rank(b) - rank(a));
  }
}
