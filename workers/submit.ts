import type { Redis } from "ioredis";
import { z } from "zod";
import type { FailedDocument } from "../src/documents/document.ts";
import type { DocumentOptions } from "../src/documents/read.ts";
import { InputError, ServerError } from "../src/errors.ts";
import { tableOptionsSchema } from "../src/files/columns.ts";
import { checkNotAnInput } from "../src/files/overwrite.ts";
import { validate } from "../src/files/schema.ts";
import { readManifest } from "../src/kb/manifest.ts";
import { checkOptions, type LinkOptions } from "../src/linking/options.ts";
import { PROFILES } from "../src/linking/profiles.ts";
import { checkName } from "../src/neo4j/address.ts";
import { RECORD_MODES, type RecordMode } from "../src/neo4j/record-modes.ts";
import { locateKb } from "../src/sources/source.ts";
import { destinationOf, type Output } from "./collectors.ts";
import type { RunInput } from "./input.ts";
import { Jobs } from "./jobs.ts";
import { Ledger, RUNS_KEY } from "./ledger.ts";
import { memoryInfo } from "./redis.ts";
import { liveWorkers, readableState } from "./registry.ts";
import { LostWorkError, type RunSettings, type RunState, timeLimitSchema } from "./run.ts";
import { type RunStatus, readStatus } from "./status.ts";
import { Submission } from "./submission.ts";
import type { WatchOptions } from "./watch.ts";

const TIME_LIMIT_SECONDS = 600;
const BACKLOG_MB = 256;

export interface SubmitOptions extends LinkOptions, DocumentOptions, WatchOptions {
  /** The run's name. The default is made from the files' names and state. */
  run?: string;
  /** Fixes the run to this KB's current version. Without it, the first worker fixes it to its own newest. */
  kb?: string;
  /** Have the workers record each document in Neo4j, under the run's name. */
  record?: RecordMode;
  /** Resolve only when every document is done. `output` implies it. */
  wait?: boolean;
  /** A file for the results, as JSON Lines in input order, or a function that takes those lines. */
  output?: Output;
  /** Seconds for one document. The default is 600. */
  timeLimit?: number;
  /** MB of documents and results that the run may hold in Redis. The default is 256. */
  backlog?: number;
  /** Hears of each malformed line and repeated id. Each also gets an error record in the results. */
  onFailure?: (failure: FailedDocument) => void;
}

const ownOptions = tableOptionsSchema.extend({
  record: z.enum(RECORD_MODES).optional(),
  timeLimit: timeLimitSchema.optional(),
  backlog: z.number().positive().optional(),
});

/** With every default filled in, so that equal settings compare equal, and a later default changes no run. */
function settingsOf(options: LinkOptions, record: RecordMode | undefined): RunSettings {
  const { profile = PROFILES[0], detect = false, topK, explain = false, minScore, types } = checkOptions(options);
  return { options: { profile, detect, topK, explain, minScore, types }, record };
}

/** Checks that a run is the one that these settings describe, and gives its state. */
async function join(ledger: Ledger, settings: RunSettings, version: string | undefined): Promise<RunState> {
  const { name, settings: own } = await readableState(ledger);
  if (JSON.stringify(own) !== JSON.stringify(settings)) {
    const fixed = JSON.stringify({ ...own.options, record: own.record });
    throw new InputError(`the run ${name} has other options, ${fixed}; give those, or another --run`);
  }
  const fixed = version && (await ledger.fixVersion(version));
  if (fixed !== version)
    throw new InputError(`the run ${name} is on KB version ${fixed}, not ${version}; give another --run`);
  return ledger.state();
}

/** Without a version, any worker could take the run, so they must not serve different KBs. */
async function checkOneKb(redis: Redis): Promise<void> {
  const workers = await liveWorkers(redis);
  const [kbs, versions] = [new Set(workers.map(({ kb }) => kb)), new Set(workers.map(({ version }) => version))];
  if (kbs.size > 1 && versions.size > 1)
    throw new InputError(`the workers have different KBs (${[...kbs].join(", ")}); name one with --kb`);
}

/** Submits what a run lacks of its input, again whenever Redis loses some. */
export async function submit(redis: Redis, input: RunInput, options: SubmitOptions): Promise<RunStatus> {
  const {
    run,
    kb,
    record,
    wait,
    output,
    timeLimit,
    backlog = BACKLOG_MB,
    format: _,
    columns: _columns,
    encoding: _encoding,
    ...rest
  } = options;
  const { onStatus, onNotice, onFailure, ...linkOptions } = rest;
  validate(ownOptions, options);
  const settings = settingsOf(linkOptions, record);
  if (run !== undefined) checkName(run, "run");
  if (typeof output === "string") checkNotAnInput(output, input.files);
  const destination = output === undefined ? undefined : destinationOf(output);
  const waits = wait === true || output !== undefined;
  let version = kb === undefined ? undefined : readManifest(await locateKb(kb, { onWarning: onNotice })).version;
  if (version === undefined && !(await redis.hexists(RUNS_KEY, run ?? ""))) await checkOneKb(redis);
  const name = run ?? input.defaultName([settings, version]);
  const backlogBytes = Math.min(backlog * 2 ** 20, Number(await memoryInfo(redis, "maxmemory")) / 4 || Infinity);
  let reported = 0;

  async function pass(): Promise<RunStatus> {
    const ledger = await Ledger.create(redis, name, settings, timeLimit ?? TIME_LIMIT_SECONDS);
    const start = await join(ledger, settings, version);
    if (timeLimit !== undefined) await ledger.update({ timeLimit });
    if (run === undefined && start.done > 0)
      onNotice?.(`going on with the run ${name}, on KB version ${start.version}`);
    let failures = 0;
    return Jobs.using(ledger, async (jobs) => {
      await new Submission(ledger, jobs, {
        backlogBytes,
        waits,
        collector: destination?.collectorFor(ledger),
        writesFile: typeof output === "string",
        onNotice,
        onStatus(status) {
          // A run that is lost is made again on the same version.
          version ??= status.version ?? undefined;
          onStatus?.(status);
        },
        onFailure(failure) {
          if (++failures > reported) onFailure?.(failure);
          reported = Math.max(reported, failures);
        },
      }).run(input, start);
      const status = await readStatus(ledger);
      // Left there, it would answer the same command with the results of a KB that may be old by then.
      if (run === undefined && waits && (output ?? record) !== undefined && status.retryable === 0)
        await jobs.removeRun();
      return status;
    });
  }

  try {
    for (;;) {
      try {
        return await pass();
      } catch (error) {
        if (!(error instanceof LostWorkError)) throw error;
        if (!input.isRepeatable)
          throw new ServerError(`${error.message}; submit the same input again, with --run ${name}`);
        onNotice?.(`${error.message}; submitting again what is missing`);
      }
    }
  } finally {
    await destination?.close();
  }
}
