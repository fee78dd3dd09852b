import { createHash } from "node:crypto";
import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { openStore, type Store, type TableName } from "../store.ts";

/** Writes the files of a base, and hashes all that it writes. */
export class BaseWriter {
  readonly #folder: string;
  readonly #store: Store;
  readonly #hash = createHash("sha256");

  constructor(folder: string) {
    this.#folder = folder;
    this.#store = openStore(folder, "write");
  }

  /** Adds entries to a table. Their keys ascend from its last, which lets LMDB fill its pages without searching. */
  appendEntries(name: TableName, entries: [key: Buffer, value: unknown][]): void {
    const table = this.#store[name];
    table.transactionSync(() => {
      for (const [key, value] of entries) {
        const json = JSON.stringify(value);
        const isWritten: unknown = table.putSync(key, json, { append: true });
        if (isWritten === false) throw new Error(`the keys of ${name} are out of order at ${key.toString("hex")}`);
        this.#hash.update(key).update(json);
      }
    });
  }

  appendIntegers(file: string, integers: Uint32Array | Int32Array): void {
    const bytes = new Uint8Array(integers.buffer, integers.byteOffset, integers.byteLength);
    appendFileSync(join(this.#folder, file), bytes);
    this.#hash.update(bytes);
  }

  close(): Promise<void> {
    return this.#store.root.close();
  }

  /** The hash of all that was written. */
  digest(): string {
    return this.#hash.digest("hex").slice(0, 16);
  }
}
