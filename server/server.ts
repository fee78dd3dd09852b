import { type AddressInfo, isIPv6 } from "node:net";
import type { Logger } from "pino";
import { codeOf, messageOf, ServerError } from "../src/errors.ts";
import type { OnProgress } from "../src/kb/build/report.ts";
import { buildApp } from "./app.ts";
import { Service } from "./service.ts";
import { type ServerOptions, settingsOf } from "./settings.ts";

/** Where this machine reaches a server that listens on every address. */
const WILDCARDS: Record<string, string> = { "0.0.0.0": "127.0.0.1", "::": "::1" };

export interface Server {
  url: string;
  /** Answers the requests in hand, then frees everything. */
  close(): Promise<void>;
}

/** Listens at once, so that probes are answered and a taken port shows early. It resolves when it can link. */
export async function startServer(
  kb: string,
  options: ServerOptions,
  { log, onProgress }: { log: Logger; onProgress?: OnProgress },
): Promise<Server> {
  const settings = await settingsOf(options);
  const { host, port } = settings;
  const service = new Service(settings, log);
  const [app, drain] = await buildApp(service, log);
  const close = (): Promise<void> =>
    drain()
      .then(() => app.close())
      .finally(() => service.close());
  try {
    await app.listen({ host, port, backlog: 4096 }).catch((error: unknown) => {
      const cause = codeOf(error) === "EADDRINUSE" ? "it is in use; give another --port" : messageOf(error);
      throw new ServerError(`cannot listen on port ${port} of ${host}: ${cause}`);
    });
    await service.open(kb, onProgress);
  } catch (error) {
    await close();
    throw error;
  }
  const name = WILDCARDS[host] ?? host;
  return { url: `http://${isIPv6(name) ? `[${name}]` : name}:${(app.server.address() as AddressInfo).port}`, close };
}
