import { spawn } from "node:child_process";
import { once } from "node:events";
import { request } from "node:http";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import { afterAll } from "@jest/globals";
import { stopProcess } from "../../scripts/services/server-process.ts";
import { CLI } from "./fixtures.ts";

const children: ReturnType<typeof spawn>[] = [];
afterAll(() => Promise.all(children.map((child) => stopProcess(child, "SIGKILL"))));

/** Runs `sixhop serve` on a free port until the test file ends. */
export async function served(kb, args: string[] = [], env = {}) {
  const child = spawn(process.execPath, [CLI, "serve", "--kb", kb, "--port", "0", "--threads", "2", ...args], {
    env: { ...process.env, REDIS_URL: "", SIXHOP_TOKEN: "", ...env },
  });
  children.push(child);
  const log = text(child.stderr);
  const ended = once(child, "close").then(async () => [new Error(await log)]);
  const [url] = await Promise.race([once(createInterface(child.stdout), "line"), ended]);
  if (url instanceof Error) throw url;

  /** Unlike fetch, it sends any header. `json` is sent as JSON, and `form` as a form. */
  const call = async (path, { json, form, body, headers = {}, method } = {}) => {
    const sent = json !== undefined ? JSON.stringify(json) : form ? String(new URLSearchParams(form)) : body;
    const type = json !== undefined ? "application/json" : form && "application/x-www-form-urlencoded";
    const asked = request(`${url}${path}`, {
      method: method ?? (sent === undefined ? "GET" : "POST"),
      headers: { ...(type && { "content-type": type }), ...headers },
    });
    const [reply] = await once(asked.end(sent), "response");
    const content = await text(reply);
    const isJson = reply.headers["content-type"]?.startsWith("application/json");
    return { status: reply.statusCode, headers: reply.headers, body: isJson ? JSON.parse(content) : content };
  };
  return { url: url as string, call, child, log };
}
