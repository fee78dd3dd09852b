import { mkdirSync, mkdtempSync, rmSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { cachePath } from "../../dist/models/cache.js";
import { environmentPath } from "../../dist/models/finetune/python.js";
import { locateModel } from "../../dist/models/model-files.js";
import { addressOf } from "../../dist/src/neo4j/address.js";
import { Connection } from "../../dist/src/neo4j/connection.js";
import { Neo4jServer } from "../../dist/scripts/services/neo4j.js";
import { ensureProgram } from "../../dist/scripts/services/programs.js";
import { ensurePyTorch } from "../../dist/scripts/services/pytorch.js";
import { RedisServer } from "../../dist/scripts/services/redis.js";

const MODELS = ["sentence-transformers/all-MiniLM-L6-v2", "google-bert/bert-base-chinese", "Xenova/all-MiniLM-L6-v2"];

/** A cache that shares the user's downloads, and nothing else. */
function cacheIn(folder) {
  mkdirSync(folder);
  for (const part of ["models", "neo4j"]) {
    mkdirSync(cachePath(part), { recursive: true });
    symlinkSync(cachePath(part), join(folder, part), "junction");
  }
  return folder;
}

/** Gets and starts all that the tests need first, so that no test's time limit covers a download. */
export default async function setUp() {
  const scratch = mkdtempSync(join(tmpdir(), "sixhop-test-"));
  process.on("exit", () => rmSync(scratch, { recursive: true, force: true }));
  process.env.SIXHOP_TEST_SCRATCH = scratch;
  // It goes into the user's own cache, while the rest is fetched.
  const python = ensurePyTorch(environmentPath());
  python.catch(() => {});
  process.env.SIXHOP_CACHE = cacheIn(join(scratch, "cache"));
  for (const model of MODELS) await locateModel(model);
  process.env.SIXHOP_TEST_CHROMIUM ??= ensureProgram({
    commands: [
      "chromium",
      "chromium-browser",
      "google-chrome",
      "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
      "C:/Program Files/Google/Chrome/Application/chrome.exe",
    ],
    packages: { apt: "chromium", brew: "google-chrome", winget: "Google.Chrome" },
  });

  // A server that lives for minutes never earns back what Java's optimising compiler costs.
  process.env.JDK_JAVA_OPTIONS = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC";
  const neo4j = await Neo4jServer.create(join(scratch, "neo4j"));
  const redis = await RedisServer.create(join(scratch, "redis"));
  process.env.SIXHOP_PYTHON = await python;
  globalThis.servers = [neo4j, redis];
  for (const server of globalThis.servers) await server.start();
  // These replace the user's own, so that no test reaches another server.
  Object.assign(process.env, neo4j.env, redis.env, { NEO4J_DATABASE: "", SIXHOP_TEST_BROWSER_URL: neo4j.browserUrl });
  // Test files share this server, each under its own KB names. None should meet an index that another is still making.
  await Connection.using(addressOf(), async (connection) => {
    for (const name of ["keys", "entities", "aliases", "search", "records"]) await connection.ensureSchema(name);
  });
}
