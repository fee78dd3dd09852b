import { warn } from "./output.ts";
import { describeProgress, following, reportFailures, withQueue } from "./queue-run.ts";

export interface ResultsFlags {
  output?: string;
  wait?: boolean;
}

export async function resultsCommand(run: string, { output: file, wait }: ResultsFlags): Promise<void> {
  const status = await withQueue((queue) =>
    following(file, (output, watch) => queue.collect(run, output, { wait, ...watch })),
  );
  if (status.state !== "done") {
    const advice = status.state === "cancelled" ? "" : "; --wait gets the rest";
    warn(`these are not all the results: the run is ${status.state}, at ${describeProgress(status)}${advice}`);
  }
  reportFailures(status);
}
