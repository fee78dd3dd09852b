import { type ChildProcess, execFile, execFileSync, execSync, spawnSync } from "node:child_process";
import { createHash, randomBytes } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join, resolve } from "node:path";
import { promisify } from "node:util";
import { cachePath } from "../../models/cache.ts";
import { ensureProgram } from "./programs.ts";
import { freePort, startProcess, stopProcess } from "./server-process.ts";

const POM = createRequire(import.meta.url).resolve("#neo4j-pom");

/** Neo4j reaches into these parts of Java. */
const JAVA_ACCESS = [
  ...["java.nio", "java.io", "sun.nio.ch"].map((name) => `--add-opens=java.base/${name}=ALL-UNNAMED`),
  "--enable-native-access=ALL-UNNAMED",
  "--sun-misc-unsafe-memory-access=allow",
];

function java(): string {
  return ensureProgram({
    commands: ["java", "/opt/homebrew/opt/openjdk@25/bin/java", "/usr/local/opt/openjdk@25/bin/java"],
    packages: { apt: "openjdk-25-jre-headless", brew: "openjdk@25", winget: "EclipseAdoptium.Temurin.25.JRE" },
    isUsable: (path) =>
      Number(/version "(\d+)/.exec(spawnSync(path, ["-version"], { encoding: "utf8" }).stderr)?.[1]) >= 25,
  });
}

/** The class path of the server's jars, which are downloaded the first time. */
function classPath(): string {
  const folder = cachePath("neo4j", createHash("sha256").update(readFileSync(POM)).digest("hex").slice(0, 16));
  if (!existsSync(join(folder, "downloaded"))) {
    const maven = ensureProgram({
      commands: ["mvn"],
      packages: { apt: "maven", brew: "maven", winget: "Apache.Maven" },
      isUsable: () => {
        const [, major, minor] = /Maven (\d+)\.(\d+)/.exec(execSync("mvn --version", { encoding: "utf8" })) ?? [];
        return Number(major) > 3 || Number(minor) >= 10;
      },
    });
    const args = ["-q", "-B", "dependency:copy-dependencies", "-DincludeScope=runtime", `-DoutputDirectory=${folder}`];
    // Maven is a batch file on Windows, which only a shell can run.
    const [command, ...rest] = process.platform === "win32" ? ["cmd", "/c", "mvn", ...args] : [maven, ...args];
    execFileSync(command, rest, { cwd: dirname(POM), stdio: ["ignore", 2, 2] });
    writeFileSync(join(folder, "downloaded"), "");
  }
  return join(folder, "*");
}

export interface ServerOptions {
  /** The default is a free one. */
  boltPort?: number;
  httpPort?: number;
  /** Further lines of `neo4j.conf`. */
  settings?: Record<string, string>;
}

/** A real Neo4j Community server with Browser, on loopback, with its data in one folder. */
export class Neo4jServer {
  /** What sixhop needs to reach it. */
  readonly env: { NEO4J_URI: string; NEO4J_USERNAME: string; NEO4J_PASSWORD: string };
  readonly browserUrl: string;
  readonly #home: string;
  readonly #settings: Record<string, string>;
  #process: ChildProcess | undefined;

  private constructor(home: string, password: string, { boltPort, httpPort, settings }: ServerOptions) {
    this.env = { NEO4J_URI: `neo4j://127.0.0.1:${boltPort}`, NEO4J_USERNAME: "neo4j", NEO4J_PASSWORD: password };
    this.browserUrl = `http://127.0.0.1:${httpPort}/browser/?dbms=bolt://127.0.0.1:${boltPort}`;
    this.#home = home;
    this.#settings = {
      "server.default_listen_address": "127.0.0.1",
      "server.bolt.enabled": "true",
      "server.bolt.listen_address": `:${boltPort}`,
      "server.bolt.advertised_address": `127.0.0.1:${boltPort}`,
      "server.http.enabled": "true",
      "server.http.listen_address": `:${httpPort}`,
      "server.http.advertised_address": `127.0.0.1:${httpPort}`,
      "server.memory.pagecache.size": "1g",
      "db.tx_log.rotation.retention_policy": "keep_none",
      "dbms.usage_report.enabled": "false",
      // By default it announces itself to the local network.
      "server.fleet_discovery.enabled": "false",
      "dbms.fleet_manager.enabled": "false",
      // As in Neo4j's own packages.
      "db.query.default_language": "CYPHER_25",
      "client.allow_telemetry": "false",
      "server.bolt.telemetry.enabled": "false",
      ...settings,
    };
  }

  /** Sets a server up in a folder, or takes up the one that is there. Its password is in the file `password`. */
  static async create(folder: string, options: ServerOptions = {}): Promise<Neo4jServer> {
    const home = resolve(folder);
    const passwordFile = join(home, "password");
    const isNew = !existsSync(passwordFile);
    const password = isNew ? randomBytes(12).toString("hex") : readFileSync(passwordFile, "utf8");
    const { boltPort = await freePort(), httpPort = await freePort() } = options;
    const server = new Neo4jServer(home, password, { ...options, boltPort, httpPort });
    server.#configure({});
    if (isNew) {
      await server.admin(["dbms", "set-initial-password", password]);
      writeFileSync(passwordFile, password, { mode: 0o600 });
    }
    return server;
  }

  /** Runs `neo4j-admin`. */
  async admin(args: string[]): Promise<void> {
    const options = {
      // The bulk importer leaves a report where it runs.
      cwd: this.#home,
      env: { ...process.env, NEO4J_HOME: this.#home, NEO4J_CONF: join(this.#home, "conf") },
      maxBuffer: 1 << 28,
    };
    const command = [...JAVA_ACCESS, "-cp", classPath(), "org.neo4j.cli.AdminTool", ...args];
    await promisify(execFile)(java(), command, options).catch(
      // Not the error's own message, which repeats the arguments and so the password.
      ({ stderr }: { stderr: string }) => Promise.reject(new Error(`neo4j-admin failed: ${stderr}`)),
    );
  }

  /** Resolves once the server answers. */
  async start(settings: Record<string, string> = {}): Promise<void> {
    this.#configure(settings);
    const args = [`--home-dir=${this.#home}`, `--config-dir=${join(this.#home, "conf")}`, "--console-mode"];
    const command = [java(), "-Xmx2g", ...JAVA_ACCESS, "-cp", classPath(), "org.neo4j.server.Neo4jCommunity", ...args];
    this.#process = await startProcess("Neo4j", command, "Started.");
  }

  stop(signal: NodeJS.Signals = "SIGTERM"): Promise<void> {
    return stopProcess(this.#process, signal);
  }

  #configure(settings: Record<string, string>): void {
    const lines = Object.entries({ ...this.#settings, ...settings }).map(([key, value]) => `${key}=${value}\n`);
    mkdirSync(join(this.#home, "conf"), { recursive: true });
    writeFileSync(join(this.#home, "conf", "neo4j.conf"), lines.join(""));
  }
}
