import type { FastifyInstance } from "fastify";
import { type Page, renderPage } from "./html.ts";

/** Serves the web page, which calls the JSON API beside it. */
export async function pageRoutes(app: FastifyInstance): Promise<void> {
  let page: Page | undefined;
  app.get("/", { schema: { hide: true } }, (_, reply) => {
    page ??= renderPage("served");
    return reply
      .type("text/html; charset=utf-8")
      .header("content-security-policy", `${page.policy}; frame-ancestors 'none'`)
      .header("cache-control", "no-cache")
      .send(page.html);
  });
}
