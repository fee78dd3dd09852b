import { isInteger, isSafeNumber, parse, stringify } from "lossless-json";

const LONG_NUMBER = /[:,[]\s*-?\d{16}/;

const exactNumber = (text: string): number | bigint =>
  isInteger(text) && !isSafeNumber(text) ? BigInt(text) : Number(text);

/** As `JSON.parse`, but a 64-bit id keeps its digits, as a bigint. The slower parser runs only where one may be. */
export function parseJson(text: string): unknown {
  return LONG_NUMBER.test(text)
    ? parse(text, undefined, { parseNumber: exactNumber, onDuplicateKey: ({ newValue }) => newValue })
    : JSON.parse(text);
}

export function stringifyJson(value: unknown): string {
  try {
    return JSON.stringify(value);
  } catch {
    return stringify(value)!;
  }
}
