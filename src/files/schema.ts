import { z } from "zod";
import { InputError, type Place } from "../errors.ts";

/** Ids are strings, but exports from databases often hold them as whole numbers. */
export const idSchema = z.union([z.string().min(1), z.int().transform(String), z.bigint().transform(String)], {
  error: "expected an id: a string that is not empty, or a whole number",
});

/** Checks a value from outside, and names the first field that is wrong. */
export function validate<T>(schema: z.ZodType<T>, value: unknown, place?: Place): T {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  const [{ path, message }] = result.error.issues;
  const reason = message.replace(/^Invalid input: /, "").replace("received undefined", "but it is missing");
  throw new InputError(path.length > 0 ? `${z.core.toDotPath(path)}: ${reason}` : reason, place);
}
