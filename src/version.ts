import { createRequire } from "node:module";

/** The package's own. */
export const { version } = createRequire(import.meta.url)("#package") as { version: string };
