// Installs the locked dependencies if they are missing or stale, then compiles.
import { execSync } from "node:child_process";
import { statSync } from "node:fs";

const modified = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
// Standard output is kept for the command that follows.
const run = (command) => execSync(command, { stdio: ["ignore", process.stderr, process.stderr] });

// Every native module ships prebuilt. onnxruntime-node's script would fetch CUDA libraries, which sixhop never uses.
if (modified("node_modules/.package-lock.json") < modified("package-lock.json"))
  run("npm ci --ignore-scripts --include=dev");
run("npm run --silent build");
