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

/** a·bᵀ in plain JavaScript. Four rows of `b` share each load from `a`, which nearly doubles the speed. */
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

// Most of the time outside the products goes into these two loops, so they are unrolled.

/** The dot product of `length` values of `a` from `i` on, and of `b` from `j` on. */
export function dotAt(a: Float32Array, i: number, b: Float32Array, j: number, length: number): number {
  const end = i + length;
  let sum = 0;
  for (; i + 4 <= end; i += 4, j += 4)
    sum += a[i] * b[j] + a[i + 1] * b[j + 1] + (a[i + 2] * b[j + 2] + a[i + 3] * b[j + 3]);
  for (; i < end; i++, j++) sum += a[i] * b[j];
  return sum;
}

/** Adds `factor` times `length` values of `b` from `j` on to those of `a` from `i` on. */
export function addAt(a: Float32Array, i: number, b: Float32Array, j: number, length: number, factor = 1): void {
  const end = i + length;
  for (; i + 4 <= end; i += 4, j += 4) {
    a[i] += factor * b[j];
    a[i + 1] += factor * b[j + 1];
    a[i + 2] += factor * b[j + 2];
    a[i + 3] += factor * b[j + 3];
  }
  for (; i < end; i++, j++) a[i] += factor * b[j];
}
