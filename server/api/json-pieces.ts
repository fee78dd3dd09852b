import { setImmediate } from "node:timers/promises";
import { stringifyJson } from "../../src/files/json.ts";

const ITEMS_A_TURN = 500;

const isLong = (value: unknown): value is unknown[] => Array.isArray(value) && value.length > ITEMS_A_TURN;

/** An object's JSON, with its long lists written a piece at a time, so that other requests get their turns. */
export async function jsonPieces(fields: object): Promise<string[]> {
  if (!Object.values(fields).some(isLong)) return [stringifyJson(fields)];
  const pieces: string[] = [];
  for (const [name, value] of Object.entries(fields).filter(([, own]) => own !== undefined)) {
    pieces.push(`${pieces.length > 0 ? "," : "{"}${JSON.stringify(name)}:`);
    if (!isLong(value)) pieces.push(stringifyJson(value));
    else {
      for (let at = 0; at < value.length; at += ITEMS_A_TURN) {
        pieces.push(`${at > 0 ? "," : "["}${stringifyJson(value.slice(at, at + ITEMS_A_TURN)).slice(1, -1)}`);
        await setImmediate();
      }
      pieces.push("]");
    }
  }
  return [...pieces, "}"];
}
