// A stand-in for `bzip2 -dc` on machines without it. It is its own process, because the decoder blocks.
import { readSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { messageOf } from "../errors.ts";

interface SeekBzip {
  decode(input: object, output: object, multistream: boolean): void;
}

const seekBzip = createRequire(import.meta.url)("seek-bzip") as SeekBzip;
const input = Buffer.alloc(1 << 16);
const output = Buffer.alloc(1 << 16);
let available = 0;
let taken = 0;
let written = 0;

function isDrained(): boolean {
  if (taken === available) {
    available = readSync(0, input);
    taken = 0;
  }
  return available === 0;
}

function readByte(): number {
  if (isDrained()) throw new Error("unexpected end of file");
  return input[taken++];
}

function read(buffer: Buffer, offset: number, length: number): number {
  for (let i = 0; i < length; i++) buffer[offset + i] = readByte();
  return length;
}

function flush(): void {
  writeFileSync(1, output.subarray(0, written));
  written = 0;
}

function writeByte(byte: number): void {
  output[written++] = byte;
  if (written === output.length) flush();
}

try {
  // One stream a call: in its multistream mode, seek-bzip takes a file cut between two blocks for a whole one.
  do seekBzip.decode({ readByte, read }, { writeByte }, false);
  while (!isDrained());
  flush();
} catch (error) {
  console.error(messageOf(error));
  process.exitCode = 1;
}
