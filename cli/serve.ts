import { startServer } from "../server/server.ts";
import type { ServerOptions } from "../server/settings.ts";
import { jsonLog } from "../workers/log.ts";
import type { KbFlags } from "./output.ts";
import { withProgress } from "./progress.ts";
import { stopSignal } from "./signals.ts";

export async function serveCommand({ kb, ...flags }: KbFlags & ServerOptions): Promise<void> {
  const log = jsonLog();
  const { result: server } = await withProgress((onProgress) => startServer(kb, flags, { log, onProgress }));
  const stopped = stopSignal();
  console.log(server.url);
  log.info({ signal: await stopped }, "finishing the requests in hand");
  await server.close();
}
