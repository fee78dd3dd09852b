import { type Matrix, zeros } from "./product.ts";
import type { Tape, Tensor } from "./tape.ts";

export const sigmoid = (logit: number): number => 1 / (1 + Math.exp(-logit));

function addTo(sum: Float32Array, terms: Float32Array): void {
  for (let i = 0; i < sum.length; i++) sum[i] += terms[i];
}

/** [rows × in], [out × in] → [rows × out] */
export function linear(tape: Tape, input: Tensor, weights: Tensor): Tensor {
  const output: Matrix = { rows: input.rows, columns: weights.rows, values: tape.abT(input, weights) };
  return tape.result(output, (values) => {
    const { ab, aTb } = tape.training!.products;
    addTo(weights.gradient!, aTb({ ...output, values }, input));
    if (input.gradient) addTo(input.gradient, ab({ ...output, values }, weights));
  });
}

/** Adds `term` to `input`, again and again where it is shorter. */
export function add(tape: Tape, input: Tensor, term: Tensor): Tensor {
  const values = input.values.slice();
  const { length } = term.values;
  for (let at = 0; at < values.length; at += length) for (let i = 0; i < length; i++) values[at + i] += term.values[i];
  return tape.result({ ...input, values }, (gradient) => {
    addTo(input.gradient!, gradient);
    for (let at = 0; at < values.length; at += length) addTo(term.gradient!, gradient.subarray(at));
  });
}

/** Multiplies each value by its factor. */
function scaled(tape: Tape, input: Tensor, factors: Float32Array): Tensor {
  const values = input.values.slice();
  for (let i = 0; i < values.length; i++) values[i] *= factors[i];
  return tape.result({ ...input, values }, (gradient) => {
    for (let i = 0; i < values.length; i++) input.gradient![i] += gradient[i] * factors[i];
  });
}

export function relu(tape: Tape, input: Tensor): Tensor {
  const factors = new Float32Array(input.values.length);
  for (let i = 0; i < factors.length; i++) factors[i] = Number(input.values[i] > 0);
  return scaled(tape, input, factors);
}

export function dropout(tape: Tape, input: Tensor, rate: number): Tensor {
  if (!tape.training) return input;
  const { random } = tape.training;
  const factors = new Float32Array(input.values.length);
  for (let i = 0; i < factors.length; i++) factors[i] = Number(random() >= rate) / (1 - rate);
  return scaled(tape, input, factors);
}

export function tanh(tape: Tape, input: Tensor): Tensor {
  const values = input.values.map(Math.tanh);
  return tape.result({ ...input, values }, (gradient) => {
    for (let i = 0; i < values.length; i++) input.gradient![i] += gradient[i] * (1 - values[i] * values[i]);
  });
}

/** The same values and gradient, in rows of another length. */
export function reshape({ values, gradient }: Tensor, columns: number): Tensor {
  return { rows: values.length / columns, columns, values, gradient };
}

/** Side by side. */
export function join(tape: Tape, parts: Tensor[]): Tensor {
  const joined = zeros(
    parts[0].rows,
    parts.reduce((sum, { columns }) => sum + columns, 0),
  );
  const eachRow = (visit: (part: Tensor, from: number, to: number, at: number) => void): void => {
    for (let row = 0, at = 0; row < joined.rows; row++) {
      for (const part of parts) {
        visit(part, row * part.columns, (row + 1) * part.columns, at);
        at += part.columns;
      }
    }
  };
  eachRow(({ values }, from, to, at) => joined.values.set(values.subarray(from, to), at));
  return tape.result(joined, (gradient) =>
    eachRow((part, from, to, at) => addTo(part.gradient!.subarray(from, to), gradient.subarray(at))),
  );
}

/** For each bag of row numbers, the sum of those rows of a table. */
export function embed(tape: Tape, bags: number[][], table: Tensor): Tensor {
  const { columns } = table;
  const sums = zeros(bags.length, columns);
  for (const [row, bag] of bags.entries())
    for (const id of bag)
      for (let i = 0; i < columns; i++) sums.values[row * columns + i] += table.values[id * columns + i];
  return tape.result(sums, (gradient) => {
    for (const [row, bag] of bags.entries())
      for (const id of bag)
        for (let i = 0; i < columns; i++) table.gradient![id * columns + i] += gradient[row * columns + i];
  });
}

/** The dot product of each row of `input` with the row of `others` that `partner` names. → [rows × 1] */
export function rowDots(tape: Tape, input: Tensor, others: Tensor, partner: (row: number) => number): Tensor {
  const { rows, columns, values: a } = input;
  const b = others.values;
  const dots = zeros(rows, 1);
  for (let row = 0; row < rows; row++) {
    let sum = 0;
    for (let i = 0, at = partner(row) * columns; i < columns; i++) sum += a[row * columns + i] * b[at + i];
    dots.values[row] = sum;
  }
  return tape.result(dots, (gradient) => {
    const [toInput, toOthers] = [input.gradient, others.gradient!];
    for (let row = 0; row < rows; row++) {
      const slope = gradient[row];
      const from = row * columns;
      const at = partner(row) * columns;
      for (let i = 0; i < columns; i++) toOthers[at + i] += slope * a[from + i];
      if (toInput) for (let i = 0; i < columns; i++) toInput[from + i] += slope * b[at + i];
    }
  });
}
