/** A mention as the encoder reads it in its place: its own tokens, those near it, the whole pass, and the token on either side. */
export type Reading = [
  own: Float32Array,
  near: Float32Array,
  passage: Float32Array,
  left: Float32Array,
  right: Float32Array,
];

/** All that as one vector of length 1. */
export function joined(reading: Reading): Float32Array {
  const vector = new Float32Array(reading.length * reading[0].length);
  for (const [i, part] of reading.entries()) vector.set(part, i * part.length);
  const scale = 1 / Math.sqrt(reading.length);
  for (let i = 0; i < vector.length; i++) vector[i] *= scale;
  return vector;
}
