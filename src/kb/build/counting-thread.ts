// The program of a thread that counts aliases in the articles' text.
import { workerData } from "node:worker_threads";
import { serve } from "../../threads/lane.ts";
import { countPiece, type Tally } from "./occurrences.ts";

await serve((piece: Uint8Array) => countPiece(piece, workerData as Tally));
