import { closeSync, openSync, writeFileSync } from "node:fs";

const FLUSH_LENGTH = 1 << 18;

/** Writes a file of lines, in large blocking writes. */
export class LineWriter {
  readonly path: string;
  #descriptor: number | undefined;
  /** The bytes written so far. */
  size = 0;
  #pending = "";

  constructor(path: string) {
    this.path = path;
    this.#descriptor = openSync(path, "w");
  }

  writeJson(value: unknown): void {
    this.writeLine(JSON.stringify(value));
  }

  writeLine(line: string): void {
    this.#pending += `${line}\n`;
    if (this.#pending.length >= FLUSH_LENGTH) this.flush();
  }

  close(): void {
    try {
      if (this.#descriptor !== undefined) this.flush();
    } finally {
      this.abandon();
    }
  }

  /** Closes the file without what is pending. */
  abandon(): void {
    if (this.#descriptor !== undefined) closeSync(this.#descriptor);
    this.#descriptor = undefined;
  }

  flush(): void {
    const bytes = Buffer.from(this.#pending);
    this.#pending = "";
    writeFileSync(this.#descriptor!, bytes);
    this.size += bytes.length;
  }
}
