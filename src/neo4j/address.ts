import { InputError } from "../errors.ts";
import type { Manifest } from "../kb/manifest.ts";

const NEO4J_SCHEME = /^(neo4j|bolt)(\+s|\+ssc)?:\/\//i;
export const NAME = /^[\p{L}\p{N}_.-]{1,100}$/u;
const EXPECTED = "expected a Neo4j URL such as neo4j://localhost:7687 or neo4j+s://host#NAME";

/** One KB on one server. Only `server`, `database` and `kb` may be shown. */
export interface Address {
  /** Scheme, host and port. */
  server: string;
  /** Undefined for the user's home database. */
  database: string | undefined;
  kb: string;
  /** False where `kb` is only the default. */
  isNamed: boolean;
  user: string;
  password: string | undefined;
}

export function isNeo4jUrl(text: string): boolean {
  return NEO4J_SCHEME.test(text);
}

/** Reads `neo4j://[USER:PASSWORD@]HOST[:PORT][/DATABASE][#KB]`, or else NEO4J_URI. The environment fills in the rest. */
export function addressOf(text = process.env.NEO4J_URI, knownKb?: string): Address {
  if (!text) throw new InputError("no Neo4j server is named: set NEO4J_URI, or give --neo4j URL");
  // No message repeats the text, which may hold a password.
  try {
    const url = new URL(text);
    const [user, password, database, kb] = [url.username, url.password, url.pathname.slice(1), url.hash.slice(1)].map(
      decodeURIComponent,
    );
    if (!isNeo4jUrl(text) || !url.hostname || url.search || !/^[\w.-]*$/.test(database) || !NAME.test(kb || "default"))
      throw new Error();
    return {
      server: `${url.protocol}//${url.hostname}:${url.port || 7687}`,
      database: database || process.env.NEO4J_DATABASE || undefined,
      kb: kb || knownKb || "default",
      isNamed: Boolean(kb || knownKb),
      user: user || process.env.NEO4J_USERNAME || "neo4j",
      password: password || process.env.NEO4J_PASSWORD || undefined,
    };
  } catch {
    throw new InputError(
      `${EXPECTED}, where a name has only letters, digits, ".", "_" and "-", and a password is percent-encoded`,
    );
  }
}

export function describeAddress({ server, database, kb }: Address): string {
  return `${server}${database ? `/${database}` : ""}#${kb}`;
}

/** The server that goes with a KB: the one named, else the KB's own URL, else NEO4J_URI. A pulled KB knows its name there. */
export function addressFor(kb: string, named: string | undefined, manifest: Manifest | undefined): Address {
  return addressOf(named ?? (isNeo4jUrl(kb) ? kb : undefined), manifest?.origin?.name);
}

export function checkName(name: string, what: string): void {
  if (typeof name === "string" && NAME.test(name)) return;
  throw new InputError(`expected as ${what} a name of up to 100 letters, digits, ".", "_" and "-", found "${name}"`);
}
