// The program of a thread that reads pieces of an import's files.
import { workerData } from "node:worker_threads";
import { Staging } from "../src/kb/build/staging.ts";
import { serve } from "../src/threads/lane.ts";
import { type PieceReply, type PieceRequest, stagePiece } from "./piece.ts";

const staging = new Staging(workerData as string);

await serve(async ({ bytes, ...assignment }: PieceRequest): Promise<PieceReply> => {
  async function* whole(): AsyncIterable<Buffer> {
    yield Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  }
  const facts = {};
  await stagePiece(assignment, whole(), staging, facts);
  return { staged: staging.flush(), facts };
});
staging.close();
