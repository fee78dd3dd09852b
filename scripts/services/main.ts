// `npm run services`: Neo4j on loopback without Docker, until it is interrupted.
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { Neo4jServer } from "./neo4j.ts";

const ENV_FILE = ".sixhop/services.env";

const neo4j = await Neo4jServer.create(".sixhop/neo4j", { boltPort: 7687, httpPort: 7474 });
await neo4j.start();
const variables = Object.entries(neo4j.env).map(([name, value]) => `export ${name}=${value}\n`);
writeFileSync(ENV_FILE, variables.join(""), { mode: 0o600 });
console.log(`Neo4j is at ${neo4j.env.NEO4J_URI}, and Browser at ${neo4j.browserUrl}
The user name and password are in ${ENV_FILE}. In another terminal: source ${ENV_FILE}
Ctrl-C stops it; the data stays.`);

await Promise.race([once(process, "SIGINT"), once(process, "SIGTERM")]);
await neo4j.stop();
