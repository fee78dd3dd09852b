import { availableParallelism, cpus } from "node:os";
import { resolve } from "node:path";
import { Argument, program } from "commander";
import { ablations } from "./ablations.ts";
import { accuracy, genres, training } from "./accuracy.ts";
import { chineseSuites } from "./chinese.ts";
import { clients } from "./clients.ts";
import { crossSuites } from "./cross.ts";
import { importGrowth, importSpeed, updateSpeed, wikitextSpeed } from "./import.ts";
import { interfaces, largeInterfaces } from "./interfaces.ts";
import { kernel } from "./kernel.ts";
import { largeRoundTrip, neo4jPaths, pushSpeed } from "./neo4j.ts";
import { peers } from "./peers.ts";
import { queueFaults, queueSpeed } from "./queue.ts";
import { scaling } from "./scaling.ts";
import { overload, serveSpeed } from "./serve.ts";
import { signals } from "./signals.ts";
import { typeSignal } from "./type-signal.ts";
import { casedTyping, typing } from "./typing.ts";
import { typingCost } from "./typing-cost.ts";
import { Workspace } from "./workspace.ts";

const SUITES: Record<string, (workspace: Workspace) => Promise<void>> = {
  accuracy,
  genres,
  training,
  signals,
  ablations,
  typing,
  "typing-cased": casedTyping,
  "typing-cost": typingCost,
  "type-signal": typeSignal,
  ...chineseSuites,
  ...crossSuites,
  peers,
  kernel,
  interfaces,
  "interfaces-large": largeInterfaces,
  scaling,
  serve: serveSpeed,
  overload,
  clients,
  import: importSpeed,
  wikitext: wikitextSpeed,
  growth: importGrowth,
  update: updateSpeed,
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
  .option(
    "--peer <name=command>",
    "how to run a peer; may be repeated",
    (peer, peers: string[]) => [...peers, peer],
    [],
  )
  .action(async (data: string, suites: string[], { work, peer }: { work: string; peer: string[] }) => {
    const workspace = new Workspace(resolve(process.env.INIT_CWD ?? "", data), resolve(work), peer);
    console.log(`${cpus()[0].model}, ${availableParallelism()} cores, Node ${process.versions.node}`);
    for (const suite of suites.length > 0 ? suites : Object.keys(SUITES)) await SUITES[suite](workspace);
  })
  .parseAsync();
