import type { ChildProcess } from "node:child_process";
import { randomBytes } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { ensureProgram } from "./programs.ts";
import { freePort, startProcess, stopProcess } from "./server-process.ts";

/** A real Redis on loopback, with an append-only file and no eviction. */
export class RedisServer {
  readonly env: { REDIS_URL: string };
  readonly #configuration: string;
  #process: ChildProcess | undefined;

  private constructor(configuration: string, url: string) {
    this.#configuration = configuration;
    this.env = { REDIS_URL: url };
  }

  /** Sets a server up in a folder, or takes up the one that is there. The default port is a free one. */
  static async create(folder: string, port?: number): Promise<RedisServer> {
    const configuration = join(resolve(folder), "redis.conf");
    const previous = existsSync(configuration) ? readFileSync(configuration, "utf8") : "";
    const requirepass = /^requirepass "(\w+)"/m.exec(previous)?.[1] ?? randomBytes(12).toString("hex");
    port ??= await freePort();
    const settings = {
      bind: "127.0.0.1",
      port,
      requirepass,
      dir: resolve(folder),
      appendonly: "yes",
      save: "",
      "maxmemory-policy": "noeviction",
    };
    mkdirSync(folder, { recursive: true });
    const lines = Object.entries(settings).map(([name, value]) => `${name} ${JSON.stringify(value)}\n`);
    writeFileSync(configuration, lines.join(""), { mode: 0o600 });
    return new RedisServer(configuration, `redis://:${requirepass}@127.0.0.1:${port}`);
  }

  async start(): Promise<void> {
    const program = ensureProgram({
      commands: ["redis-server", "valkey-server", "memurai"],
      packages: { apt: "redis-server", brew: "redis", winget: "Memurai.MemuraiDeveloper" },
    });
    this.#process = await startProcess("Redis", [program, this.#configuration], "eady to accept connections");
  }

  stop(signal: NodeJS.Signals = "SIGTERM"): Promise<void> {
    return stopProcess(this.#process, signal);
  }
}
