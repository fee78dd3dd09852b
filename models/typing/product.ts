export interface Matrix {
  rows: number;
  columns: number;
  /** Row by row. */
  values: Float32Array;
}

/** The matrix products that a linear layer and its two gradients need. */
export interface Products {
  /** a·bᵀ */
  abT: (a: Matrix, b: Matrix) => Float32Array;
  /** a·b */
  ab: (a: Matrix, b: Matrix) => Float32Array;
  /** aᵀ·b */
  aTb: (a: Matrix, b: Matrix) => Float32Array;
}

export function zeros(rows: number, columns: number): Matrix {
  return { rows, columns, values: new Float32Array(rows * columns) };
}

/** a·bᵀ in plain JavaScript. Four rows of `b` share each load from `a`, which doubles the speed. */
export function timesTransposed(
  { rows, columns, values: a }: Matrix,
  { rows: width, values: b }: Matrix,
): Float32Array {
  const product = new Float32Array(rows * width);
  for (let row = 0; row < rows; row++) {
    const from = row * columns;
    let column = 0;
    for (; column + 4 <= width; column += 4) {
      let sum0 = 0;
      let sum1 = 0;
      let sum2 = 0;
      let sum3 = 0;
      for (let i = 0, at = column * columns; i < columns; i++, at++) {
        const value = a[from + i];
        sum0 += value * b[at];
        sum1 += value * b[at + columns];
        sum2 += value * b[at + 2 * columns];
        sum3 += value * b[at + 3 * columns];
      }
      const to = row * width + column;
      product[to] = sum0;
      product[to + 1] = sum1;
      product[to + 2] = sum2;
      product[to + 3] = sum3;
    }
    for (; column < width; column++) {
      let sum = 0;
      for (let i = 0; i < columns; i++) sum += a[from + i] * b[column * columns + i];
      product[row * width + column] = sum;
    }
  }
  return product;
}
