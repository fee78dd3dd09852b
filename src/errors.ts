/** Where a piece of input came from. */
export interface Place {
  file: string;
  line?: number;
}

export function describePlace({ file, line }: Place): string {
  return line === undefined ? file : `${file}:${line}`;
}

/** A file, document or option that cannot be used as it is. */
export class InputError extends Error {
  override name = "InputError";
  readonly place: Place | undefined;

  constructor(reason: string, place?: Place) {
    super(place ? `${describePlace(place)}: ${reason}` : reason);
    this.place = place;
  }
}

/** A knowledge base that is missing, damaged, of a newer format, or cannot be written. */
export class KbError extends Error {
  override name = "KbError";
}

/** A server that cannot be reached, or that refuses what was asked. */
export class ServerError extends Error {
  override name = "ServerError";
}

export function messageOf(error: unknown): string {
  return (error as Partial<Error> | undefined)?.message ?? String(error);
}

/** The code of a system error, such as `ENOENT`. */
export function codeOf(error: unknown): string | undefined {
  return (error as NodeJS.ErrnoException | undefined)?.code;
}

/** Why something that a later sixhop stored cannot be read. */
export function describeNewerFormat(
  owner: string,
  kind: string,
  found: number | bigint,
  known: number | bigint,
): string {
  return `${owner} has ${kind} format ${found}, and this sixhop reads up to ${known}; upgrade sixhop`;
}

/** Text in which no URL shows its password. */
export function withoutPasswords(text: string): string {
  return text.replace(/(:\/\/[^\s:/]*):\S*@/g, "$1:***@");
}
