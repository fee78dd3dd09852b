import { addAt, dotAt, type Matrix, zeros } from "./product.ts";
import type { Tape, Tensor } from "./tape.ts";

export const sigmoid = (logit: number): number => 1 / (1 + Math.exp(-logit));

function addTo(sum: Float32Array, terms: Float32Array): void {
  addAt(sum, 0, terms, 0, sum.length);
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
  for (let at = 0; at < values.length; at += length) addAt(values, at, term.values, 0, length);
  return tape.result({ ...input, values }, (gradient) => {
    addTo(input.gradient!, gradient);
    for (let at = 0; at < values.length; at += length) addAt(term.gradient!, 0, gradient, at, length);
  });
}

/** Multiplies each value by its factor. */
function scaled(tape: Tape, input: Tensor, factors: Float32Array): Tensor {
  const values = input.values.slice();
  for (let i = 0; i < values.length; i++) values[i] *= factors[i];
  return tape.result({ ...input, values }, (gradient) => {
    const sums = input.gradient!;
    for (let i = 0; i < sums.length; i++) sums[i] += gradient[i] * factors[i];
  });
}

export function relu(tape: Tape, input: Tensor): Tensor {
  const factors = new Float32Array(input.values.length);
  for (let i = 0; i < factors.length; i++) factors[i] = +(input.values[i] > 0);
  return scaled(tape, input, factors);
}

export function dropout(tape: Tape, input: Tensor, rate: number): Tensor {
  if (!tape.training) return input;
  const { random } = tape.training;
  const factors = new Float32Array(input.values.length);
  // Four draws of 8 bits from each number, as drawing is most of the cost.
  for (let i = 0, bits = 0; i < factors.length; i++, bits >>>= 8) {
    if (i % 4 === 0) bits = (random() * 2 ** 32) | 0;
    factors[i] = +((bits & 255) >= rate * 256) / (1 - rate);
  }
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
    eachRow((part, from, to, at) => addAt(part.gradient!, from, gradient, at, to - from)),
  );
}

/** For each bag of row numbers, the sum of those rows of a table. */
export function embed(tape: Tape, bags: number[][], table: Tensor): Tensor {
  const { columns } = table;
  const sums = zeros(bags.length, columns);
  for (const [row, bag] of bags.entries())
    for (const id of bag) addAt(sums.values, row * columns, table.values, id * columns, columns);
  return tape.result(sums, (gradient) => {
    for (const [row, bag] of bags.entries())
      for (const id of bag) addAt(table.gradient!, id * columns, gradient, row * columns, columns);
  });
}

/** The dot product of each row of `input` with the row of `others` that `partner` names. → [rows × 1] */
export function rowDots(tape: Tape, input: Tensor, others: Tensor, partner: (row: number) => number): Tensor {
  const { rows, columns, values } = input;
  const dots = zeros(rows, 1);
  for (let row = 0; row < rows; row++)
    dots.values[row] = dotAt(values, row * columns, others.values, partner(row) * columns, columns);
  return tape.result(dots, (gradient) => {
    for (let row = 0; row < rows; row++) {
      const other = partner(row) * columns;
      addAt(others.gradient!, other, values, row * columns, columns, gradient[row]);
      if (input.gradient) addAt(input.gradient, row * columns, others.values, other, columns, gradient[row]);
    }
  });
}
