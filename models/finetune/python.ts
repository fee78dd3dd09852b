import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { rm } from "node:fs/promises";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import { cachePath } from "../cache.ts";
import { ModelError } from "../error.ts";
import { SCRIPT_FILE, START_FILE } from "./job.ts";

export const PYTHON_PACKAGES = ["torch", "safetensors", "numpy", "packaging"];

const IS_WINDOWS = process.platform === "win32";
const IS_OLD = "sys.version_info < (3, 15)";
// Finding the packages takes no time, and importing them seconds.
const PROBE = `import importlib.util as u, sys; sys.exit(${IS_OLD} or not all(map(u.find_spec, ${JSON.stringify(PYTHON_PACKAGES)})))`;
const GET_PYTHON: Partial<Record<NodeJS.Platform, string>> = {
  win32: "winget install Python.Python.3.15",
  darwin: "brew install python@3.15",
};

export const SYSTEM_PYTHON = IS_WINDOWS ? "python" : "python3";

/** Where sixhop looks for an environment of its own. */
export const environmentPath = (): string => cachePath("pytorch", "env");

export const pythonIn = (environment: string): string =>
  join(environment, IS_WINDOWS ? "Scripts/python.exe" : "bin/python");

/** A Python with PyTorch: `SIXHOP_PYTHON`, or else sixhop's own or the system's. */
export function findPython(environment = environmentPath()): string | undefined {
  const { SIXHOP_PYTHON: chosen } = process.env;
  return (chosen ? [chosen] : [pythonIn(environment), "python3", "python"]).find(
    (python) => spawnSync(python, ["-c", PROBE]).status === 0,
  );
}

/** Says which command gets what `findPython` missed. */
export function missingPython(environment = environmentPath()): ModelError {
  const { SIXHOP_PYTHON: chosen } = process.env;
  const install = (python: string): string => `"${python}" -m pip install ${PYTHON_PACKAGES.join(" ")}`;
  const needs = "fine-tuning needs Python 3.15 or later with PyTorch";
  if (chosen && spawnSync(chosen, ["--version"]).error)
    return new ModelError(`${needs}, and SIXHOP_PYTHON names ${chosen}, which does not run`);
  const hasPython = spawnSync(SYSTEM_PYTHON, ["-c", `import ensurepip, sys; sys.exit(${IS_OLD})`]).status === 0;
  const steps = chosen
    ? [install(chosen)]
    : [
        ...(hasPython ? [] : [GET_PYTHON[process.platform] ?? "sudo apt-get install python3.15-venv"]),
        `${SYSTEM_PYTHON} -m venv --clear "${environment}"`,
        install(pythonIn(environment)),
      ];
  return new ModelError(`${needs}; get it with: ${steps.join(" && ")}`);
}

/** Runs a job's script to its end. If this process is killed, the script stops at its next line of progress. */
export async function runJob(folder: string, onStep?: (device: string, fraction: number) => void): Promise<void> {
  const python = findPython();
  if (!python) throw missingPython();
  const child = spawn(python, [join(folder, SCRIPT_FILE), folder], {
    stdio: ["ignore", "pipe", "pipe"],
    env: process.env,
  });
  createInterface(child.stdout).on("line", (line) => {
    const [, done, total, device] = /^step (\d+)\/(\d+) on (\w+)/.exec(line) ?? [];
    if (device) onStep?.(device, Number(done) / Number(total));
  });
  const [errors, [status, signal]] = await Promise.all([text(child.stderr), once(child, "close")]);
  // The result stays, and spares a rerun the work. The starting weights are ten times its size.
  if (status === 0) return rm(join(folder, START_FILE));
  const cause = signal ? `it got ${signal}` : errors.trim().split("\n").at(-1);
  throw new ModelError(`fine-tuning stopped (${cause}); the same command goes on from the last checkpoint`);
}
