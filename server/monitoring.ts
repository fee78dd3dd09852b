import type { FastifyInstance } from "fastify";
import { Counter, collectDefaultMetrics, Gauge, Histogram, Registry } from "prom-client";
import type { Backlog } from "./backlog.ts";
import { HttpError } from "./errors.ts";
import type { Service } from "./service.ts";

const SECONDS = [0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30, 100];

function registryOf(service: Service, backlog: Backlog): Registry {
  const register = new Registry();
  const registers = [register];
  collectDefaultMetrics({ register, eventLoopMonitoringPrecision: 100 });
  new Counter({
    name: "sixhop_documents_total",
    help: "Documents linked.",
    registers,
    collect() {
      this.reset();
      this.inc(service.linked);
    },
  });
  new Gauge({
    name: "sixhop_backlog_bytes",
    help: "What the requests in hand count for, against --backlog.",
    registers,
    collect() {
      this.set(backlog.bytes);
    },
  });
  new Gauge({
    name: "sixhop_kb_info",
    help: "The KB version that is served.",
    labelNames: ["version"],
    registers,
    collect() {
      this.reset();
      if (service.version) this.set({ version: service.version }, 1);
    },
  });
  return register;
}

/** Health, readiness and metrics. */
export function monitor(app: FastifyInstance, service: Service, backlog: Backlog): void {
  const registry = registryOf(service, backlog);
  const seconds = new Histogram({
    name: "sixhop_request_duration_seconds",
    help: "The time to answer a request.",
    labelNames: ["route", "status"],
    buckets: SECONDS,
    registers: [registry],
  });
  app.addHook("onResponse", async ({ routeOptions }, { statusCode, elapsedTime }) =>
    seconds.observe({ route: routeOptions.url ?? "none", status: statusCode }, elapsedTime / 1000),
  );

  const tags = ["Monitoring"];
  const probe = (summary: string): object => ({ config: { isProbe: true }, schema: { tags, summary, security: [] } });
  app.get("/health", probe("Whether the process answers"), () => ({ status: "ok" }));
  app.get("/ready", probe("Whether the KB is loaded; 503 if not"), () => {
    if (!service.version) throw new HttpError(503, "the KB is not loaded yet");
    return { status: "ready" };
  });
  app.get("/metrics", { schema: { tags, summary: "Metrics for Prometheus" } }, (_, reply) => {
    reply.type(registry.contentType);
    return registry.metrics();
  });
}
