import type { FastifyPluginAsyncZod } from "fastify-type-provider-zod";
import type { Service } from "./service.ts";

/** A group of routes. Their zod schemas check the requests, and make the OpenAPI document. */
export type Routes = FastifyPluginAsyncZod<{ service: Service }>;
