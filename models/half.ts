// IEEE half precision, for which Node 20 has no typed array.
const MAX_HALF = 65504;
const MIN_EXPONENT = -14;

export function fromHalf(bits: number): number {
  const [exponent, fraction] = [(bits >> 10) & 31, bits & 1023];
  const size = exponent === 0 ? fraction * 2 ** -24 : (1024 + fraction) * 2 ** (exponent - 25);
  return bits & 0x8000 ? -size : size;
}

export function toHalf(value: number): number {
  const size = Math.min(MAX_HALF, Math.abs(value));
  const exponent = Math.max(MIN_EXPONENT, Math.floor(Math.log2(size)));
  // The leading 1 of the fraction, or its rounding up, carries into the exponent.
  return (value < 0 ? 0x8000 : 0) | (((exponent - MIN_EXPONENT) << 10) + Math.round(size * 2 ** (10 - exponent)));
}
