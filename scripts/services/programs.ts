import { execFileSync, spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

export interface Program {
  /** Its commands, the best first. An absolute path is taken as it is. */
  commands: string[];
  /** Its package, by package manager. */
  packages: { apt: string; brew: string; winget: string };
  isUsable?: (path: string) => boolean;
}

function onPath(command: string): string[] {
  const suffixes = process.platform === "win32" ? [".exe", ".cmd"] : [""];
  const folders = (process.env.PATH ?? "").split(delimiter);
  return [command, ...folders.flatMap((folder) => suffixes.map((suffix) => join(folder, command + suffix)))].filter(
    (path) => /[/\\]/.test(path) && existsSync(path),
  );
}

/** The commands that install a package here. They can run unattended as root with apt, or with Homebrew. */
function installation({ apt, brew, winget }: Program["packages"]): { steps: string[][]; isUnattended: boolean } {
  if (process.platform === "win32") return { steps: [["winget", "install", winget]], isUnattended: false };
  if (process.platform === "darwin")
    return { steps: [["brew", "install", brew]], isUnattended: onPath("brew").length > 0 };
  const isRoot = process.getuid?.() === 0;
  const steps = [["update"], ["install", "-y", apt]].map((args) => [...(isRoot ? [] : ["sudo"]), "apt-get", ...args]);
  return {
    steps,
    isUnattended: onPath("apt-get").length > 0 && (isRoot || spawnSync("sudo", ["-n", "true"]).status === 0),
  };
}

/** The path of a program, which is installed if a package manager allows. Otherwise the error gives the command. */
export function ensureProgram({ commands, packages, isUsable = () => true }: Program): string {
  const find = (): string | undefined => commands.flatMap(onPath).find(isUsable);
  const installed = find();
  if (installed) return installed;
  const { steps, isUnattended } = installation(packages);
  if (isUnattended) for (const [command, ...args] of steps) execFileSync(command, args, { stdio: ["ignore", 2, 2] });
  const path = find();
  if (!path)
    throw new Error(`${commands[0]} is needed; get it with: ${steps.map((step) => step.join(" ")).join(" && ")}`);
  return path;
}
