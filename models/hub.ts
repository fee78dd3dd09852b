import { createHash } from "node:crypto";
import { createWriteStream } from "node:fs";
import { pipeline } from "node:stream/promises";
import { listFiles } from "@huggingface/hub";
import { ModelError } from "./error.ts";
import { proxiedFetch } from "./fetch.ts";

export interface HubFile {
  path: string;
  size: number;
  /** Known for large files only. */
  sha256?: string;
}

const endpoint = (): string => (process.env.HF_ENDPOINT || "https://huggingface.co").replace(/\/+$/, "");

const request: typeof proxiedFetch = (url, init) => {
  if (/^(1|on|yes|true)$/i.test(process.env.HF_HUB_OFFLINE ?? "")) throw new Error("HF_HUB_OFFLINE is set");
  return proxiedFetch(url, init);
};

function unavailable(model: string, error: unknown): ModelError {
  const { message, cause, statusCode } = error as Error & { cause?: Error; statusCode?: number };
  const reason = statusCode ? `HTTP ${statusCode}` : cause?.message || message;
  return new ModelError(
    `cannot download the encoder ${model} from ${new URL(endpoint()).host} (${reason}); ` +
      `use "--profile fast", which needs no model, or import with "--encoder FOLDER" to use a copy on disk`,
  );
}

export async function listHubFiles(model: string): Promise<HubFile[]> {
  const files: HubFile[] = [];
  try {
    const fetcher = request as unknown as typeof globalThis.fetch;
    for await (const { path, size, lfs } of listFiles({
      repo: model,
      recursive: true,
      hubUrl: endpoint(),
      fetch: fetcher,
    })) {
      files.push({ path, size, sha256: lfs?.oid });
    }
  } catch (error) {
    throw unavailable(model, error);
  }
  return files;
}

/** Downloads one file, and checks it against the hub's listing. */
export async function downloadHubFile(
  model: string,
  file: HubFile,
  destination: string,
  onBytes: (total: number) => void,
): Promise<void> {
  const hash = createHash("sha256");
  let received = 0;
  async function* measured(body: AsyncIterable<Uint8Array>): AsyncIterable<Uint8Array> {
    for await (const chunk of body) {
      hash.update(chunk);
      onBytes((received += chunk.length));
      yield chunk;
    }
  }
  try {
    const response = await request(`${endpoint()}/${model}/resolve/main/${file.path}`);
    if (!response.ok || !response.body) throw new Error(`HTTP ${response.status} for ${file.path}`);
    await pipeline(measured(response.body), createWriteStream(destination));
    const isIntact = file.sha256 ? hash.digest("hex") === file.sha256 : received === file.size;
    if (!isIntact) throw new Error(`${file.path} differs from the hub's listing`);
  } catch (error) {
    throw unavailable(model, error);
  }
}
