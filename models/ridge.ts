/**
 * Ridge regression in its dual form, which suits few examples with many features. `gram` holds the products of the
 * examples with each other. Gives, for each list of targets, what each example counts for in the weights that predict it.
 */
export function ridge(gram: number[][], targets: number[][], penalty: number): number[][] {
  const count = gram.length;
  // The Cholesky factor of the Gram matrix with the penalty on its diagonal.
  const lower = gram.map((row) => Float64Array.from(row));
  for (let i = 0; i < count; i++) {
    for (let j = 0; j <= i; j++) {
      let rest = gram[i][j] + (i === j ? penalty : 0);
      for (let k = 0; k < j; k++) rest -= lower[i][k] * lower[j][k];
      lower[i][j] = i === j ? Math.sqrt(rest) : rest / lower[j][j];
    }
  }
  return targets.map((target) => {
    const shares = [...target];
    for (let i = 0; i < count; i++) {
      for (let k = 0; k < i; k++) shares[i] -= lower[i][k] * shares[k];
      shares[i] /= lower[i][i];
    }
    for (let i = count - 1; i >= 0; i--) {
      for (let k = i + 1; k < count; k++) shares[i] -= lower[k][i] * shares[k];
      shares[i] /= lower[i][i];
    }
    return shares;
  });
}
