import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "../support/fixtures.ts";

export const PAGES = [
  "README.md",
  "README.zh-CN.md",
  ...readdirSync(join(ROOT, "docs")).flatMap((name) => (name.endsWith(".md") ? `docs/${name}` : [])),
];

export const textOf = (page) => readFileSync(join(ROOT, page), "utf8");

/** A page's fenced blocks in one language. */
export const blocksOf = (page, language) =>
  Array.from(textOf(page).matchAll(new RegExp(`^\`\`\`${language}\\n(.*?)^\`\`\``, "gms")), ([, block]) => block);

/** A page's sixhop and curl commands, each without its comment and its "npx". */
export const commandsOf = (page) =>
  blocksOf(page, "sh")
    .flatMap((block) => block.replaceAll("\\\n", "").split("\n"))
    .map((line) => line.replace(/^npx |\s+# .*/g, ""))
    .filter((line) => /^(sixhop|curl) /.test(line));
