import { Redis, ReplyError } from "ioredis";
import { InputError, messageOf, ServerError } from "../src/errors.ts";

const CONNECT_TIMEOUT_MS = 5000;
/** Longer than a worker's blocking wait for a job, so that only a dead link is this silent. */
const SILENCE_MS = 30_000;
const RECONNECT_MS = 500;

export interface RedisOptions {
  /** `redis[s]://[USER:PASSWORD@]HOST[:PORT][/DATABASE]`. The default is REDIS_URL. */
  redis?: string;
  /** How long to keep trying after a connection is lost. */
  patienceMs: number;
  onNotice: (message: string) => void;
}

/** The server, without its password. */
function describeRedis({ options: { host, port } }: Redis): string {
  return `Redis at ${host}:${port}`;
}

/** A field of INFO, which hosted servers answer where they refuse CONFIG. */
export async function memoryInfo(redis: Redis, field: string): Promise<string | undefined> {
  return new RegExp(`^${field}:(\\S+)`, "m").exec(await redis.info("memory"))?.[1];
}

/** Whether only a quarter of `maxmemory` is left, which the results of the work in hand may need. */
export async function isNearlyFull(redis: Redis): Promise<boolean> {
  const limit = Number(await memoryInfo(redis, "maxmemory"));
  return limit > 0 && Number(await memoryInfo(redis, "used_memory")) > 0.75 * limit;
}

export function fullError(redis: Redis): ServerError {
  return new ServerError(
    `${describeRedis(redis)} is short of memory; collect or remove some runs, or raise its maxmemory`,
  );
}

/** An error of the client as a `ServerError`, which also sheds the command and so any password. */
export function explained(error: unknown, redis: Redis): unknown {
  if (/\bOOM\b/.test(messageOf(error))) return fullError(redis);
  if (error instanceof ReplyError) return new ServerError(`${describeRedis(redis)}: ${messageOf(error)}`);
  if (redis.status !== "end" || !messageOf(error).startsWith("Connection is closed")) return error;
  return new ServerError(`${describeRedis(redis)} is gone; run this command again when it is back`);
}

/** Connects, or fails within seconds with the cause. */
export async function connectRedis(options: RedisOptions): Promise<Redis> {
  const { redis: url = process.env.REDIS_URL, patienceMs, onNotice } = options;
  if (!url) throw new InputError("no Redis server is named: set REDIS_URL, such as to redis://localhost:6379");
  if (!/^rediss?:\/\/[^/]+(\/\d*)?(\?.*)?$/.test(url) || !URL.canParse(url) || /%(?![0-9a-f]{2})/i.test(url)) {
    throw new InputError(
      "expected as REDIS_URL redis://[USER:PASSWORD@]HOST[:PORT][/DATABASE], or rediss:// for TLS; percent-encode the password",
    );
  }
  let wasReady = false;
  let lostAt: number | undefined;
  const isPatient = (): boolean => performance.now() - (lostAt ?? Infinity) < patienceMs;
  const redis = new Redis(url, {
    lazyConnect: true,
    connectTimeout: CONNECT_TIMEOUT_MS,
    socketTimeout: SILENCE_MS,
    maxRetriesPerRequest: null,
    retryStrategy: () => (wasReady && isPatient() ? RECONNECT_MS : null),
  });
  let cause: unknown;
  redis.on("error", (error: unknown) => (cause ??= error));
  const silence = setTimeout(() => redis.stream.destroy(new Error("no answer")), CONNECT_TIMEOUT_MS);
  try {
    await redis.connect();
    // ioredis reports a database that does not exist, and then goes on with database 0.
    if (cause) throw cause;
    const policy = (await memoryInfo(redis, "maxmemory_policy")) ?? "noeviction";
    if (policy !== "noeviction") throw new Error(`it would evict work by ${policy}; set maxmemory-policy noeviction`);
  } catch (error) {
    if (redis.status !== "end") redis.disconnect();
    throw new ServerError(`cannot use ${describeRedis(redis)} (${messageOf(cause ?? error) || "connection refused"})`);
  } finally {
    clearTimeout(silence);
  }
  wasReady = true;
  redis.on("ready", () => (lostAt = undefined));
  redis.on("reconnecting", () => {
    if (lostAt === undefined) onNotice(`lost the connection to ${describeRedis(redis)}; trying again`);
    lostAt ??= performance.now();
  });
  return redis;
}
