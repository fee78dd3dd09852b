import { lookup } from "node:dns/promises";
import { BlockList } from "node:net";
import { availableParallelism } from "node:os";
import { InputError } from "../src/errors.ts";
import { PROFILES, type Profile } from "../src/linking/profiles.ts";

/** The flags of `sixhop serve`. */
export interface ServerOptions {
  port?: number;
  host?: string;
  token?: string;
  public?: boolean;
  allowOrigin?: string[];
  uriPrefix?: string;
  /** These two are in MB. */
  maxBody?: number;
  backlog?: number;
  profile?: Profile;
  threads?: number;
  refresh?: boolean;
  /** The default is REDIS_URL. */
  redis?: string;
}

type Optional = "token" | "uriPrefix" | "redis";

export type Settings = Required<Omit<ServerOptions, Optional>> & Pick<ServerOptions, Optional>;

export const MB = 2 ** 20;

const LOOPBACK = new BlockList();
LOOPBACK.addSubnet("127.0.0.0", 8);
LOOPBACK.addAddress("::1", "ipv6");

async function isLoopback(host: string): Promise<boolean> {
  const addresses = await lookup(host, { all: true }).catch(() => {
    throw new InputError(`--host: cannot find the address of ${JSON.stringify(host)}`);
  });
  return addresses.every(({ address, family }) => LOOPBACK.check(address, family === 6 ? "ipv6" : "ipv4"));
}

/** As a browser writes it. */
function originOf(text: string): string {
  const url = URL.parse(text);
  if (url && /^https?:$/.test(url.protocol) && url.href === `${url.origin}/` && !text.includes("*")) return url.origin;
  throw new InputError("--allow-origin: expected a scheme, a host and any port, such as https://example.org:8443");
}

/** Fills in the defaults, and refuses to show the KB to other machines by accident. */
export async function settingsOf(options: ServerOptions): Promise<Settings> {
  const { host = "127.0.0.1", uriPrefix } = options;
  // A variable that is set to nothing is no token.
  const token = options.token?.trim() || undefined;
  if (!host) throw new InputError("--host: expected an address, such as 0.0.0.0");
  if (token && !/^[!-~]+$/.test(token)) throw new InputError("the token must be ASCII, without spaces");
  if (!token && !options.public && !(await isLoopback(host))) {
    throw new InputError(`on ${host}, other machines could read the KB; set SIXHOP_TOKEN, or give --public`);
  }
  if (uriPrefix !== undefined && !URL.canParse(`${uriPrefix}x`))
    throw new InputError("--uri-prefix: expected the start of a URI, such as http://dbpedia.org/resource/");
  return {
    port: 8660,
    public: false,
    maxBody: 16,
    backlog: 4,
    profile: PROFILES[0],
    threads: availableParallelism(),
    refresh: false,
    redis: process.env.REDIS_URL || undefined,
    ...options,
    host,
    token,
    allowOrigin: (options.allowOrigin ?? []).map(originOf),
  };
}
