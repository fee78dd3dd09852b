import { ModelError } from "../../models/error.ts";
import { InputError, KbError, messageOf } from "../errors.ts";

/** An error in a form that can cross between threads, which would lose its class. */
export interface Fault {
  name: string;
  message: string;
  stack?: string;
}

export type Outcome<Value> = { value: Value } | { fault: Fault };

const ERROR_CLASSES = [InputError, KbError, ModelError];

export function errorOf({ name, message, stack }: Fault): Error {
  const ErrorClass = ERROR_CLASSES.find((known) => known.name === name) ?? Error;
  return Object.assign(new ErrorClass(message), { stack });
}

export async function outcomeOf<Value>(work: () => Value | Promise<Value>): Promise<Outcome<Value>> {
  try {
    return { value: await work() };
  } catch (error) {
    const { name, stack } = error as Error;
    return { fault: { name, message: messageOf(error), stack } };
  }
}
