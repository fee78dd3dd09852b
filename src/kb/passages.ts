// A sample of a wiki's linked paragraphs, which an import keeps for training.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { basePath, type Manifest } from "./manifest.ts";

const FILE = "passages.json";

export interface SampledPage {
  id: string;
  /** All its links to entities, so that training can take them out of the KB's counts. */
  links: [anchor: string, target: string][];
  paragraphs: { text: string; mentions: { start: number; end: number; entity: string }[] }[];
}

export function writePassages(folder: string, pages: SampledPage[]): void {
  writeFileSync(join(folder, FILE), JSON.stringify(pages));
}

export function readPassages(directory: string, { parts }: Manifest): SampledPage[] {
  const folder = parts?.passages && basePath(directory, parts.passages);
  return folder ? (JSON.parse(readFileSync(join(folder, FILE), "utf8")) as SampledPage[]) : [];
}
