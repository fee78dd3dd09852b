import { fstatSync, statSync } from "node:fs";
import { InputError } from "../errors.ts";
import { STDIN } from "./bytes.ts";

function identity(file: string): string | undefined {
  const stats =
    file === STDIN ? fstatSync(0, { bigint: true }) : statSync(file, { throwIfNoEntry: false, bigint: true });
  return stats?.isFile() ? `${stats.dev}:${stats.ino}` : undefined;
}

/** Refuses an output that is one of the inputs, under any name. */
export function checkNotAnInput(output: string, inputs: string[]): void {
  const own = identity(output);
  if (own && inputs.some((input) => identity(input) === own)) {
    throw new InputError("the output would overwrite this input; choose another file", { file: output });
  }
}
