import { closeSync, openSync, writeFileSync } from "node:fs";

const FLUSH_LENGTH = 1 << 18;

/** Writes a file of lines, in large blocking writes. */
export class LineWriter {
  readonly path: string;
  #descriptor: number | undefined;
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
    if (this.#pending.length >= FLUSH_LENGTH) this.#flush();
  }

  close(): void {
    if (this.#descriptor === undefined) return;
    try {
      this.#flush();
    } finally {
      closeSync(this.#descriptor);
      this.#descriptor = undefined;
    }
  }

  #flush(): void {
    const pending = this.#pending;
    this.#pending = "";
    writeFileSync(this.#descriptor!, pending);
  }
}
