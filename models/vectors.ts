export function dot(a: Float32Array, b: Float32Array): number {
  let sum = 0;
  for (let i = 0; i < a.length; i++) sum += a[i] * b[i];
  return sum;
}

/** Distinct terms in ascending order, each with its weight. */
export interface SparseVector {
  terms: number[];
  weights: Float32Array;
}

export function sparseDot(a: SparseVector, b: SparseVector): number {
  let sum = 0;
  for (let i = 0, j = 0; i < a.terms.length && j < b.terms.length; ) {
    if (a.terms[i] === b.terms[j]) sum += a.weights[i++] * b.weights[j++];
    else if (a.terms[i] < b.terms[j]) i++;
    else j++;
  }
  return sum;
}

/** Scales a vector to length 1, in place, so that a dot product is a cosine. */
export function normalised(vector: Float32Array): Float32Array {
  const length = Math.sqrt(dot(vector, vector)) || 1;
  for (let i = 0; i < vector.length; i++) vector[i] /= length;
  return vector;
}

export function meanOf(vectors: Float32Array[]): Float32Array {
  const mean = new Float32Array(vectors[0].length);
  for (const vector of vectors) for (let i = 0; i < mean.length; i++) mean[i] += vector[i] / vectors.length;
  return mean;
}

export function rowsOf(matrix: Float32Array, count: number): Float32Array[] {
  const width = matrix.length / count;
  return Array.from({ length: count }, (_, row) => matrix.subarray(row * width, (row + 1) * width));
}

const SLAB_LENGTH = 1 << 16;

/** Gives short arrays of zeros, cut from long ones. Making each on its own would take longer than filling it. */
export function floatSource(): (length: number) => Float32Array {
  let slab = new Float32Array(0);
  let used = 0;
  return (length) => {
    if (used + length > slab.length) {
      slab = new Float32Array(Math.max(SLAB_LENGTH, length));
      used = 0;
    }
    return slab.subarray(used, (used += length));
  };
}
