import type { SubmitOptions } from "../workers/submit.ts";
import { inputFiles } from "./input.ts";
import { kbDirectory } from "./kb-directory.ts";
import type { TableFlags } from "./options.ts";
import { amount, printJson, wantsJson, warn } from "./output.ts";
import { following, reportFailures, withQueue } from "./queue-run.ts";

export interface SubmitFlags extends SubmitOptions, TableFlags {
  output?: string;
  refresh?: boolean;
  json?: boolean;
}

export async function submitCommand(
  paths: string[],
  { output: file, refresh, json, column: columns, ...flags }: SubmitFlags,
): Promise<void> {
  const files = paths.length > 0 ? paths : inputFiles(paths);
  // The results of a recorded run are in Neo4j, and are printed only when asked for.
  const writesResults = file !== undefined || (flags.wait && !flags.record);
  const status = await withQueue(async (queue) => {
    const kb = flags.kb && (await kbDirectory({ kb: flags.kb, refresh }));
    return following(file, (output, watch) =>
      queue.submitFiles(files, {
        ...flags,
        ...watch,
        kb,
        columns,
        output: writesResults ? output : undefined,
        onFailure({ error }) {
          watch.onNotice(error);
          process.exitCode = 1;
        },
      }),
    );
  });
  const { run, submitted, state, hindrance } = status;
  if (wantsJson({ json }) && (!writesResults || (file !== undefined && file !== "-"))) printJson(status);
  if (state === "done") {
    console.error(`The run ${run} is done: ${amount(submitted, "documents")}.`);
    return reportFailures(status);
  }
  console.error(
    `The run ${run} has ${amount(submitted, "documents")}. Collect them with: sixhop results ${run} --wait -o FILE`,
  );
  if (hindrance) warn(hindrance);
}
