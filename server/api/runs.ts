import { randomBytes } from "node:crypto";
import { Readable } from "node:stream";
import { z } from "zod";
import { withCodePoints } from "../../src/documents/check.ts";
import type { Document } from "../../src/documents/document.ts";
import { InputError } from "../../src/errors.ts";
import { stringifyJson } from "../../src/files/json.ts";
import { NAME } from "../../src/neo4j/address.ts";
import { RECORD_MODES } from "../../src/neo4j/record-modes.ts";
import type { LinkQueue } from "../../workers/queue.ts";
import type { RunStatus } from "../../workers/status.ts";
import { acceptBodies, JSON_TYPE, LINES_TYPE } from "../bodies.ts";
import { FIELD, HttpError } from "../errors.ts";
import type { Routes } from "../routes.ts";
import { documentOf } from "./link.ts";
import { documentsBody, linkQuery, numeric } from "./schemas.ts";

const tags = ["Queue"];
const params = z.object({ run: z.string() });
const timeLimit = numeric(z.int().positive()).optional().describe("Seconds for one document.");
// A URL cannot hold a name of dots alone.
const runName = z
  .string()
  .regex(NAME, 'expected up to 100 letters, digits, ".", "_" and "-"')
  .regex(/[^.]/, "expected more than dots");
const config = { isWork: true };

/** All are checked first, so that a refused request queues nothing. */
function documentsOf(body: unknown): Document[] {
  const values: unknown[] = Array.isArray(body) ? body : [body];
  if (values.length === 0) throw new InputError("body: expected documents, found none");
  return values.map((value, i) => {
    try {
      return documentOf(value);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      throw new InputError(`[${i}]${FIELD.test(error.message) ? "." : ": "}${error.message}`);
    }
  });
}

/** A submitter waits for room in Redis, which a request must not. It is waiting when two looks find the same count. */
function refusingToWait(): (status: RunStatus) => void {
  let before: number | undefined;
  return ({ run, state, submitted }) => {
    if (state === "submitting" && submitted === before)
      throw new HttpError(
        413,
        `body: Redis has room for ${submitted} of them, which the run ${run} holds; send smaller runs`,
      );
    before = submitted;
  };
}

async function* linesOf(queue: LinkQueue, run: string): AsyncIterable<string> {
  for await (const result of queue.results(run))
    yield `${stringifyJson("mentions" in result ? withCodePoints(result) : result)}\n`;
}

export const runRoutes: Routes = async (app, { service }) => {
  const { redis } = service.settings;

  /** Each request has a connection of its own, so that a Redis that is away fails it at once, and no later one. */
  async function connect(): Promise<LinkQueue> {
    if (!redis) throw new HttpError(501, "this server has no queue; start it with REDIS_URL set");
    return (await import("../../workers/queue.ts")).LinkQueue.connect({ redis });
  }

  async function using<T>(work: (queue: LinkQueue) => Promise<T>, run?: string): Promise<T> {
    const queue = await connect();
    try {
      return await work(queue);
    } catch (error) {
      const isMissing = error instanceof InputError && !(await queue.runs()).some((other) => other.run === run);
      throw run !== undefined && isMissing ? new HttpError(404, `run: there is no run ${JSON.stringify(run)}`) : error;
    } finally {
      await queue.close();
    }
  }

  acceptBodies(app, JSON_TYPE, LINES_TYPE);
  const submit = {
    tags,
    summary: "Queue documents for the workers, as a run on this server's KB version",
    consumes: [JSON_TYPE, LINES_TYPE],
    querystring: linkQuery.extend({
      run: runName.optional().describe("Its name. Sending the same run again adds only what it lacks."),
      record: z.enum(RECORD_MODES).optional().describe("What the workers write to Neo4j."),
      timeLimit,
    }),
    body: documentsBody,
  };
  app.post("/api/runs", { schema: submit, config }, ({ body, query }, reply) =>
    service.visit(reply, (visit) =>
      using(async (queue) => {
        const { run = `run-${randomBytes(4).toString("hex")}` } = query;
        const status = await queue.submit(documentsOf(body), {
          ...query,
          run,
          profile: visit.profileOf(query),
          kb: visit.kb.directory,
          onStatus: refusingToWait(),
        });
        reply.code(202).header("location", `/api/runs/${encodeURIComponent(run)}`);
        return status;
      }),
    ),
  );

  app.get("/api/runs", { schema: { tags, summary: "The runs and the workers" }, config }, () =>
    using(async (queue) => ({ runs: await queue.runs(), workers: await queue.workers() })),
  );

  const actions: ["GET" | "POST" | "DELETE", string, string, (queue: LinkQueue, run: string) => Promise<object>][] = [
    ["GET", "", "A run's progress, and its first failures", (queue, run) => queue.status(run)],
    ["POST", "/cancel", "Drop the documents that are not done", (queue, run) => queue.cancel(run)],
    ["DELETE", "", "Remove a run and its results", (queue, run) => queue.remove(run)],
  ];
  for (const [method, path, summary, act] of actions) {
    app.route({
      method,
      url: `/api/runs/:run${path}`,
      schema: { tags, summary, params },
      config,
      handler: ({ params: { run } }) => using((queue) => act(queue, run), run),
    });
  }

  const retry = {
    tags,
    summary: "Queue again the documents that crashed or ran out of time",
    params,
    querystring: z.strictObject({ timeLimit }),
  };
  app.post("/api/runs/:run/retry", { schema: retry, config }, ({ params: { run }, query }) =>
    using(async (queue) => ({ retried: await queue.retry(run, query) }), run),
  );

  const results = { tags, summary: "The results that are ready, as JSON Lines in input order", params };
  app.get("/api/runs/:run/results", { schema: results, config }, async ({ params: { run } }, reply) => {
    await using((queue) => queue.status(run), run);
    const queue = await connect();
    reply.type(`${LINES_TYPE}; charset=utf-8`);
    return Readable.from(linesOf(queue, run)).once("close", () => void queue.close().catch(() => {}));
  });
};
