const [FIRST_STEP, LAST_STEP] = [1, 1e-3];
const MAX_ROUNDS = 400;

/** The few parameters with the least loss, found by trying a step along each, and halving the step when none gains. */
export function minimise(loss: (parameters: number[]) => number, start: number[]): number[] {
  let best = { parameters: start, loss: loss(start) };
  for (let step = FIRST_STEP, round = 0; step >= LAST_STEP && round < MAX_ROUNDS; round++) {
    const before = best;
    for (const i of start.keys()) {
      for (const change of [step, -step]) {
        const parameters = best.parameters.with(i, best.parameters[i] + change);
        const tried = { parameters, loss: loss(parameters) };
        if (tried.loss < best.loss) best = tried;
      }
    }
    if (best === before) step /= 2;
  }
  return best.parameters;
}
