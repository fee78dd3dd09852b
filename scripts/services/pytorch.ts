import { execFile, spawnSync } from "node:child_process";
import { rmSync } from "node:fs";
import { promisify } from "node:util";
import { findPython, missingPython, PYTHON_PACKAGES, pythonIn, SYSTEM_PYTHON } from "../../models/finetune/python.ts";

/** On Linux, PyPI's PyTorch brings 6 GB of CUDA. */
const CPU_WHEELS = "https://download.pytorch.org/whl/cpu";

/** Each way is some commands, and the quickest is first. */
function installations(environment: string): string[][][] {
  const venv = [SYSTEM_PYTHON, "-m", "venv", environment];
  const pip = [pythonIn(environment), "-m", "pip", "install"];
  return [
    [venv, [...pip, "--retries", "0", "--index-url", CPU_WHEELS, "torch"], [...pip, ...PYTHON_PACKAGES]],
    [venv, [...pip, ...PYTHON_PACKAGES]],
  ];
}

/** A Python with PyTorch, which is installed into a folder if need be. Otherwise the error gives the command. */
export async function ensurePyTorch(environment: string): Promise<string> {
  let python = findPython(environment);
  for (const steps of process.env.SIXHOP_PYTHON ? [] : installations(environment)) {
    if (python) break;
    if (spawnSync(steps[0][0], ["--version"]).error) continue;
    console.error("getting PyTorch");
    rmSync(environment, { recursive: true, force: true });
    try {
      for (const [command, ...args] of steps) await promisify(execFile)(command, args, { maxBuffer: 1 << 28 });
      python = findPython(environment);
    } catch (error) {
      console.error((error as Error).message.trim());
    }
  }
  if (!python) throw missingPython(environment);
  return python;
}
