import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { Pool } from "undici";
import { stopProcess } from "../scripts/services/server-process.ts";
import type { Document } from "../src/documents/document.ts";
import { workOf } from "../src/pool/pool.ts";
import { CLI } from "./report.ts";

/** A client sends batches of about this much work, and has so many under way. */
const [BATCH_WORK, BATCH_CLIENTS] = [30_000, 4];

export interface Served {
  url: string;
  pid: number;
  /** A GET without a body, else a POST of JSON. */
  ask: (path: string, body?: string) => Promise<{ status: number; text: string }>;
}

/** Runs some work against a `sixhop serve` that has just become ready. */
export async function withServer<T>(args: string[], work: (served: Served) => Promise<T>): Promise<T> {
  const child = spawn(process.execPath, [CLI, "serve", "--port", "0", ...args], {
    stdio: ["ignore", "pipe", "ignore"],
  });
  const [url] = (await Promise.race([once(createInterface(child.stdout), "line"), once(child, "exit")])) as [unknown];
  if (typeof url !== "string") throw new Error(`"sixhop serve ${args.join(" ")}" failed`);
  const pool = new Pool(url);
  const ask: Served["ask"] = async (path, body) => {
    const headers = { "content-type": "application/json" };
    const reply = await pool.request(body ? { path, method: "POST", headers, body } : { path, method: "GET" });
    return { status: reply.statusCode, text: await reply.body.text() };
  };
  try {
    return await work({ url, pid: child.pid!, ask });
  } finally {
    await pool.close();
    await stopProcess(child, "SIGTERM");
  }
}

export const together = (clients: number, client: () => Promise<void>): Promise<unknown> =>
  Promise.all(Array.from({ length: clients }, client));

/** Links documents in batches, and gives the replies in their order. */
export async function linkInBatches({ ask }: Served, documents: Document[]): Promise<string[]> {
  const replies: string[] = [];
  let [next, batches] = [0, 0];
  await together(BATCH_CLIENTS, async () => {
    while (next < documents.length) {
      const [first, place] = [next, batches++];
      for (let work = 0; work < BATCH_WORK && next < documents.length; ) work += workOf(documents[next++].text);
      const { status, text } = await ask("/api/link", JSON.stringify(documents.slice(first, next)));
      if (status !== 200) throw new Error(text);
      replies[place] = text;
    }
  });
  return replies;
}
