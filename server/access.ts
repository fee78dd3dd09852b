// Who may use the server: which host names, which web pages, and with what token.
import { hash, timingSafeEqual } from "node:crypto";
import { isIP } from "node:net";
import { hostname } from "node:os";
import cors, { type FastifyCorsOptions } from "@fastify/cors";
import type { FastifyInstance, FastifyRequest } from "fastify";
import { HttpError } from "./errors.ts";
import type { Settings } from "./settings.ts";

declare module "fastify" {
  interface FastifyContextConfig {
    /** It needs no token, and is answered under any load. */
    isProbe?: boolean;
  }
}

const OPENREFINE_ORIGINS = ["http://127.0.0.1:3333", "http://localhost:3333"];

/** The other origins whose pages may use a request's route. */
export function allowedOrigins({ url }: FastifyRequest, { allowOrigin }: Settings): string[] {
  return /^\/reconcile(?:[/?]|$)/.test(url) ? [...allowOrigin, ...OPENREFINE_ORIGINS] : allowOrigin;
}

/** The server as the client named it. Behind a proxy, only an allowed origin tells the scheme. */
export function ownOrigin({ host }: FastifyRequest, { allowOrigin }: Settings): string {
  return allowOrigin.find((origin) => new URL(origin).host === host) ?? `http://${host}`;
}

/** A page can point its own domain at this machine, and would then be of the same origin. No page owns these names. */
function checkHost(request: FastifyRequest, { host, allowOrigin }: Settings): void {
  const name = request.hostname.toLowerCase().replace(/^\[(.*)\]$/, "$1");
  const known = ["localhost", "", host, hostname(), ...allowOrigin.map((origin) => new URL(origin).hostname)];
  if (isIP(name) || known.some((other) => other.toLowerCase() === name)) return;
  throw new HttpError(403, `Host: to serve this name, set a token or give --allow-origin http://${request.host}`);
}

function checkOrigin(request: FastifyRequest, settings: Settings): void {
  const { origin, "sec-fetch-site": site, "sec-fetch-mode": mode } = request.headers;
  if (origin === undefined) {
    // An image or a script tag sends no origin.
    if (mode === "no-cors" && site?.endsWith("-site")) throw new HttpError(403, "Origin: another site's page asked");
  } else if (URL.parse(origin)?.host !== request.host && !allowedOrigins(request, settings).includes(origin)) {
    throw new HttpError(403, `Origin: pages from ${origin} are refused; --allow-origin admits them`);
  }
}

/** A browser can only be made to send it as a password. */
function hasToken({ headers }: FastifyRequest, token: string): boolean {
  const [, scheme = "", value = ""] = /^(bearer|basic) +(\S+)$/i.exec(headers.authorization ?? "") ?? [];
  const isBasic = scheme.toLowerCase() === "basic";
  const given = isBasic
    ? Buffer.from(value, "base64")
        .toString()
        .replace(/^[^:]*:/, "")
    : value;
  return timingSafeEqual(hash("sha256", given, "buffer"), hash("sha256", token, "buffer"));
}

export async function guardAccess(app: FastifyInstance, settings: Settings): Promise<void> {
  const { token } = settings;
  app.addHook("onRequest", async (request, reply) => {
    reply.headers({
      "x-content-type-options": "nosniff",
      "cross-origin-resource-policy": "same-origin",
      "content-security-policy": "frame-ancestors 'none'",
    });
    if (!token) checkHost(request, settings);
    checkOrigin(request, settings);
  });
  // It answers a preflight, which never has the token.
  await app.register(cors, {
    delegator: async (request: FastifyRequest): Promise<FastifyCorsOptions> => ({
      origin: allowedOrigins(request, settings),
      methods: ["GET", "POST", "DELETE"],
      exposedHeaders: ["Retry-After"],
      strictPreflight: false,
    }),
  });
  app.addHook("onRequest", async (request, reply) => {
    if (!token || request.routeOptions.config.isProbe || hasToken(request, token)) return;
    reply.header("www-authenticate", 'Basic realm="sixhop: any name, and the token as password"');
    throw new HttpError(401, "Authorization: expected the token, as Bearer TOKEN or as the password");
  });
}
