import { destination, type Logger, pino, stdTimeFunctions } from "pino";

/** JSON lines on standard error. */
export function jsonLog(): Logger {
  const formatters = { level: (level: string) => ({ level }) };
  return pino({ formatters, timestamp: stdTimeFunctions.isoTime }, destination({ dest: 2, sync: true }));
}
