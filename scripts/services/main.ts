// `npm run services`: Neo4j and Redis on loopback without Docker, until it is interrupted.
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { Neo4jServer } from "./neo4j.ts";
import { RedisServer } from "./redis.ts";
import { freePort } from "./server-process.ts";

const ENV_FILE = ".sixhop/services.env";

const redis = await RedisServer.create(".sixhop/redis", await freePort(6379));
const neo4j = await Neo4jServer.create(".sixhop/neo4j", {
  boltPort: await freePort(7687),
  httpPort: await freePort(7474),
});
await redis.start();
await neo4j.start();
const variables = Object.entries({ ...neo4j.env, ...redis.env }).map(([name, value]) => `export ${name}=${value}\n`);
writeFileSync(ENV_FILE, variables.join(""), { mode: 0o600 });
console.log(`Neo4j and Redis are running. Neo4j Browser is at ${neo4j.browserUrl}
Their addresses and passwords are in ${ENV_FILE}. In another terminal: source ${ENV_FILE}
Ctrl-C stops them; the data stays.`);

await Promise.race([once(process, "SIGINT"), once(process, "SIGTERM")]);
await Promise.all([neo4j.stop(), redis.stop()]);
