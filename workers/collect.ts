import { setTimeout } from "node:timers/promises";
import { InputError, ServerError } from "../src/errors.ts";
import { type Collector, destinationOf, type Output } from "./collectors.ts";
import { Jobs } from "./jobs.ts";
import type { Ledger } from "./ledger.ts";
import { HEARTBEAT_MS, liveWorkers, SILENCE_MS } from "./registry.ts";
import { isComplete, LostWorkError } from "./run.ts";
import { type RunStatus, statusOf } from "./status.ts";
import { Watch, type WatchOptions } from "./watch.ts";

export interface CollectOptions extends WatchOptions {
  /** Go on until the run is done. Without it, only the results that are ready are taken. */
  wait?: boolean;
}

/** Taking the results from a submitter would stop it. One that was only just killed shows by its silence. */
async function checkNoSubmitterCollects(ledger: Ledger): Promise<void> {
  const { name, output, isCollecting, submitterAt, now } = await ledger.state();
  if (!isCollecting || now - submitterAt > SILENCE_MS) return;
  await setTimeout(2 * HEARTBEAT_MS);
  if ((await ledger.state()).submitterAt <= submitterAt) return;
  throw new InputError(`the submitter of the run ${name} is collecting it into ${output}, retries included`);
}

async function follow(ledger: Ledger, watch: Watch, collector: Collector, waits: boolean): Promise<RunStatus> {
  for (;;) {
    const run = await watch.look();
    const hasAll = await collector.take(run);
    if (waits && !run.isCancelled && !(hasAll && isComplete(run))) continue;
    await collector.finish();
    // As it was before the last results were taken, so that `done` means that all of them were.
    return { ...statusOf(run, await liveWorkers(ledger.redis)), collected: (await ledger.state()).collected };
  }
}

/** Collects a run apart from its submitter. */
export async function collect(ledger: Ledger, output: Output, options: CollectOptions): Promise<RunStatus> {
  const destination = destinationOf(output);
  try {
    if (typeof output === "string") await checkNoSubmitterCollects(ledger);
    const collector = destination.collectorFor(ledger);
    return await Jobs.using(ledger, (jobs) =>
      follow(ledger, new Watch(ledger, jobs, options), collector, options.wait ?? false),
    );
  } catch (error) {
    throw error instanceof LostWorkError ? new ServerError(`${error.message}; submit it again`) : error;
  } finally {
    await destination.close();
  }
}
