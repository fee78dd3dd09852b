import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { type AddressInfo, createServer } from "node:net";

/** The usual port if it is free, else any. */
export async function freePort(usual = 0): Promise<number> {
  const server = createServer().listen(usual, "127.0.0.1");
  try {
    await once(server, "listening");
  } catch (error) {
    if (usual === 0) throw error;
    return freePort();
  }
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}

/** Starts a server that ends with this process, and resolves once its log says `ready`. */
export function startProcess(name: string, [command, ...args]: string[], ready: string): Promise<ChildProcess> {
  const child = spawn(command, args);
  const kill = (): void => void child.kill("SIGKILL");
  process.once("exit", kill);
  let log = "";
  return new Promise((started, failed) => {
    for (const stream of [child.stdout, child.stderr]) {
      stream.on("data", (chunk: Buffer) => {
        if ((log = log.slice(-4000) + chunk.toString()).includes(ready)) started(child);
      });
    }
    child.once("close", () => {
      process.off("exit", kill);
      failed(new Error(`${name} did not start:\n${log}`));
    });
  });
}

export async function stopProcess(child: ChildProcess | undefined, signal: NodeJS.Signals): Promise<void> {
  if (child?.exitCode === null && child.signalCode === null && child.kill(signal)) await once(child, "close");
}
