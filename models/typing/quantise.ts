import { type Matrix, zeros } from "./product.ts";

/** A matrix in a byte a value. */
export interface Quantised {
  bytes: Int8Array;
  /** What a byte of 1 stands for, in each row. */
  scales: number[];
}

export function quantise({ rows, columns, values }: Matrix): Quantised {
  const bytes = new Int8Array(values.length);
  const scales: number[] = [];
  for (let at = 0; at < rows * columns; at += columns) {
    let most = 0;
    for (let i = at; i < at + columns; i++) most = Math.max(most, Math.abs(values[i]));
    const inverse = most === 0 ? 0 : 127 / most;
    for (let i = at; i < at + columns; i++) bytes[i] = Math.floor(values[i] * inverse + 0.5);
    scales.push(most / 127);
  }
  return { bytes, scales };
}

export function restore({ bytes, scales }: Quantised): Matrix {
  const matrix = zeros(scales.length, bytes.length / scales.length);
  const { columns, values } = matrix;
  for (const [row, scale] of scales.entries())
    for (let i = row * columns; i < (row + 1) * columns; i++) values[i] = bytes[i] * scale;
  return matrix;
}
