// Fails when a folder imports from one above it. ARCHITECTURE.md explains the order.
import { readdirSync, readFileSync } from "node:fs";
import { posix } from "node:path";

const LAYERS = [
  "bench/",
  "scripts/services/",
  "cli/",
  "server/",
  "workers/",
  "importers/",
  "src/index.ts",
  "src/neo4j.ts",
  "src/recorder.ts",
  "src/pack.ts",
  "src/train.ts",
  "src/embed.ts",
  "src/linker.ts",
  "src/typer.ts",
  "src/sources/",
  "src/training/",
  "src/evaluation/",
  "src/neo4j/",
  "src/pool/",
  "src/linking/",
  "src/typing/",
  "src/documents/",
  "src/kb/",
  "src/graph/",
  "src/text/",
  "src/threads/",
  "src/files/",
  "src/batches.ts",
  "src/errors.ts",
  "src/version.ts",
  "models/",
];

const layerOf = (path) => LAYERS.findIndex((layer) => path.startsWith(layer));
const sources = [...new Set(LAYERS.map((layer) => layer.split("/")[0]))]
  .flatMap((root) => readdirSync(root, { recursive: true }).map((file) => `${root}/${file.replaceAll("\\", "/")}`))
  .filter((path) => path.endsWith(".ts"));

const faults = sources.flatMap((path) => {
  if (layerOf(path) < 0) return [`${path} belongs to no layer`];
  return [...readFileSync(path, "utf8").matchAll(/(?:from |import\()"(\.[^"]+)"/g)]
    .map(([, specifier]) => posix.join(posix.dirname(path), specifier))
    .filter((target) => layerOf(target) < layerOf(path))
    .map((target) => `${path} imports upwards: ${target}`);
});

for (const fault of faults) console.error(fault);
process.exitCode = faults.length > 0 ? 1 : 0;
