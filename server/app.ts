import swagger from "@fastify/swagger";
import swaggerUi from "@fastify/swagger-ui";
import { type FastifyBaseLogger, type FastifyInstance, fastify } from "fastify";
import { jsonSchemaTransform } from "fastify-type-provider-zod";
import type { z } from "zod";
import { stringifyJson } from "../src/files/json.ts";
import { validate } from "../src/files/schema.ts";
import { version } from "../src/version.ts";
import { guardAccess } from "./access.ts";
import { entityRoutes } from "./api/entities.ts";
import { linkRoutes } from "./api/link.ts";
import { runRoutes } from "./api/runs.ts";
import { Backlog } from "./backlog.ts";
import { drainable } from "./connections.ts";
import { HttpError, sendError } from "./errors.ts";
import { monitor } from "./monitoring.ts";
import { pageRoutes } from "./page/routes.ts";
import { nifRoutes } from "./protocols/nif.ts";
import { reconcileRoutes } from "./protocols/reconcile.ts";
import { spotlightRoutes } from "./protocols/spotlight.ts";
import type { Service } from "./service.ts";
import { MB } from "./settings.ts";

/** For a client to send its request. Linking it may take longer. */
const REQUEST_MS = 120_000;
/** Spotlight's clients put the text in the URL. */
const MAX_HEADER_BYTES = 128 * 1024;

function useSchemas(app: FastifyInstance): void {
  app.setValidatorCompiler<z.ZodType>(({ schema }) => (value) => {
    try {
      return { value: validate(schema, value) };
    } catch (error) {
      return { error: error as Error };
    }
  });
  // A reply's schema only describes it, as a user's own fields pass through.
  app.setSerializerCompiler(() => stringifyJson);
}

async function describe(app: FastifyInstance, hasToken: boolean): Promise<void> {
  const description = "Links names in text to a knowledge base. Offsets count code points.";
  await app.register(swagger, {
    openapi: {
      openapi: "3.1.0",
      info: { title: "sixhop", description, version },
      ...(hasToken && {
        components: { securitySchemes: { token: { type: "http", scheme: "bearer" } } },
        security: [{ token: [] }],
      }),
    },
    transform: jsonSchemaTransform,
  });
  await app.register(swaggerUi, {
    routePrefix: "/docs",
    theme: { title: "sixhop API" },
    uiConfig: { layout: "BaseLayout" },
  });
  app.get("/openapi.json", { schema: { hide: true } }, () => app.swagger());
}

/** Gives the routes, and the function to await before they are closed. */
export async function buildApp(
  service: Service,
  log: FastifyBaseLogger,
): Promise<[FastifyInstance, () => Promise<void>]> {
  const { settings } = service;
  const app = fastify({
    // It would log each URL, and so the texts in them.
    loggerInstance: log.child({}, { level: "warn" }),
    bodyLimit: settings.maxBody * MB,
    requestTimeout: REQUEST_MS,
    http: { maxHeaderSize: MAX_HEADER_BYTES },
    routerOptions: { ignoreTrailingSlash: true, maxParamLength: 1200 },
    frameworkErrors: sendError,
    // By then, every request is answered.
    forceCloseConnections: true,
  });
  app.setErrorHandler(sendError);
  app.setNotFoundHandler(({ method }) => {
    throw new HttpError(404, `there is no such route for ${method}; /docs lists them`);
  });
  useSchemas(app);
  await guardAccess(app, settings);
  const drain = drainable(app);
  const backlog = new Backlog(settings.backlog * MB);
  backlog.guard(app);
  await describe(app, settings.token !== undefined);
  for (const routes of [linkRoutes, entityRoutes, runRoutes, spotlightRoutes, nifRoutes, reconcileRoutes])
    void app.register(routes, { service });
  void app.register(pageRoutes);
  monitor(app, service, backlog);
  return [app, drain];
}
