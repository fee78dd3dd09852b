import { InputError } from "../errors.ts";
import { type Bytes, CutShortError } from "./bytes.ts";
import { type Line, MAX_LINE_BYTES } from "./lines.ts";

const [QUOTE, BACKSLASH, COMMA, NEWLINE, OPEN_LIST, CLOSE_LIST, OPEN_OBJECT, CLOSE_OBJECT] = Buffer.from('"\\,\n[]{}');
const SPACE = 0x20;

/** Finds where the objects of a JSON array begin and end, without parsing them. */
class Splitter {
  line = 1;
  /** 0 before the array, 1 between its objects, and -1 after it. */
  depth = 0;
  readonly #file: string;
  #isInString = false;
  #isEscaped = false;
  #firstLine = 0;
  #held: Buffer[] = [];
  #heldBytes = 0;

  constructor(file: string) {
    this.#file = file;
  }

  split(chunk: Buffer): Line[] {
    const elements: Line[] = [];
    let start = 0;
    for (let at = 0; at < chunk.length; at++) {
      const byte = chunk[at];
      if (byte === NEWLINE) {
        if (this.#isInString) throw this.#fault("a string is not closed on its line");
        this.line++;
      } else if (this.#isInString) {
        this.#isInString = this.#isEscaped || byte !== QUOTE;
        this.#isEscaped = !this.#isEscaped && byte === BACKSLASH;
      } else if (this.depth <= 1) {
        if (this.#opensElement(byte)) start = at;
      } else if (byte === QUOTE) this.#isInString = true;
      else if (byte === OPEN_OBJECT || byte === OPEN_LIST) this.depth++;
      else if ((byte === CLOSE_OBJECT || byte === CLOSE_LIST) && --this.depth === 1) {
        const bytes = Buffer.concat([...this.#held.splice(0), chunk.subarray(start, at + 1)]);
        elements.push({ bytes, place: { file: this.#file, line: this.#firstLine }, isElement: true });
        this.#heldBytes = 0;
      }
    }
    if (this.depth > 1) {
      this.#held.push(chunk.subarray(start));
      this.#heldBytes += chunk.length - start;
      if (this.#heldBytes > MAX_LINE_BYTES)
        throw this.#fault(`an object is over the limit of ${MAX_LINE_BYTES >> 20} MB`);
    }
    return elements;
  }

  #opensElement(byte: number): boolean {
    // Bytes past ASCII before the array are its BOM.
    if (byte <= SPACE || (this.depth === 0 && byte > 0x7f) || (this.depth === 1 && byte === COMMA)) return false;
    if (this.depth === 0 && byte === OPEN_LIST) this.depth = 1;
    else if (this.depth === 1 && byte === CLOSE_LIST) this.depth = -1;
    else if (this.depth === 1 && byte === OPEN_OBJECT) [this.depth, this.#firstLine] = [2, this.line];
    else throw this.#fault(`expected one JSON array of objects, found "${String.fromCharCode(byte)}"`);
    return this.depth === 2;
  }

  #fault(reason: string): InputError {
    return new InputError(reason, { file: this.#file, line: this.line });
  }
}

/** Streams the objects of a JSON array as `readLines` does lines, each with the line where it begins. */
export async function* readElements(bytes: Bytes, file: string): AsyncIterable<Line[]> {
  const splitter = new Splitter(file);
  for await (const chunk of bytes) yield splitter.split(chunk);
  if (splitter.depth >= 0) throw new CutShortError({ file, line: splitter.line });
}
