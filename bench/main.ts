import { availableParallelism, cpus } from "node:os";
import { resolve } from "node:path";
import { Argument, program } from "commander";
import { ablations } from "./ablations.ts";
import { accuracy } from "./accuracy.ts";
import { kernel } from "./kernel.ts";
import { largeRoundTrip, neo4jPaths, pushSpeed } from "./neo4j.ts";
import { queueFaults, queueSpeed } from "./queue.ts";
import { importSpeed, linkSpeed } from "./speed.ts";
import { Workspace } from "./workspace.ts";

const SUITES: Record<string, (workspace: Workspace) => Promise<void>> = {
  accuracy,
  ablations,
  kernel,
  link: linkSpeed,
  import: importSpeed,
  paths: neo4jPaths,
  push: pushSpeed,
  queue: queueSpeed,
  faults: queueFaults,
  "large-push": largeRoundTrip,
};

await program
  .name("npm run bench --")
  .argument("<data>", "the data folder; docs/benchmarks.md gives its layout")
  .addArgument(new Argument("[suites...]", "what to measure (default: all)").choices(Object.keys(SUITES)))
  .option("--work <folder>", "where to keep the KBs", ".sixhop/bench")
  .action(async (data: string, suites: string[], { work }: { work: string }) => {
    const workspace = new Workspace(resolve(process.env.INIT_CWD ?? "", data), resolve(work));
    console.log(`${cpus()[0].model}, ${availableParallelism()} cores, Node ${process.versions.node}`);
    for (const suite of suites.length > 0 ? suites : Object.keys(SUITES)) await SUITES[suite](workspace);
  })
  .parseAsync();
