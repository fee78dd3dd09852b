// Imports the two example KBs and links a sentence in each, showing every command.
import { spawnSync } from "node:child_process";

const STEPS = [
  ["import", "examples/en/entities.jsonl", "--kb", ".sixhop/en"],
  [
    "link",
    "--kb",
    ".sixhop/en",
    "--text",
    "Mercury sang with Queen at Wembley.",
    "--text",
    "NASA sent a probe to Mercury.",
  ],
  // The Chinese encoder is a 412 MB download, which a first look should not wait for.
  ["import", "examples/zh/entities.jsonl", "--kb", ".sixhop/zh", "--encoder", "none"],
  ["link", "--kb", ".sixhop/zh", "--text", "李荣浩在演唱会上唱了《李白》。", "--text", "李白和杜甫都在長安寫過詩。"],
];

for (const args of STEPS) {
  console.error(`\n$ npx sixhop ${args.map((arg) => (/^[\w./-]+$/.test(arg) ? arg : `"${arg}"`)).join(" ")}`);
  const { status } = spawnSync(process.execPath, ["dist/cli/main.js", ...args], { stdio: "inherit" });
  if (status !== 0) process.exit(1);
}
