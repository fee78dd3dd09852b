// The page as text. The server's page and a saved file are the same; a file has documents after it.
import { hash } from "node:crypto";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { stringifyJson } from "../../src/files/json.ts";
import type { SavedDocument } from "./saved.ts";

export interface Page {
  html: string;
  /** Its Content-Security-Policy, which admits its own script and style alone. */
  policy: string;
}

const bundled = (name: string): string => readFileSync(createRequire(import.meta.url).resolve(`#page/${name}`), "utf8");
const digest = (text: string): string => `'sha256-${hash("sha256", text, "base64")}'`;

/** It leaves the body open, as HTML allows, so that a file's documents can follow as they are linked. */
export function renderPage(mode: "served" | "saved"): Page {
  const [script, style] = [bundled("main.js"), bundled("style.css")];
  const policy = [
    "default-src 'none'",
    `script-src ${digest(script)}`,
    `style-src ${digest(style)}`,
    "img-src data:",
    `connect-src ${mode === "served" ? "'self'" : "'none'"}`,
    "base-uri 'none'",
    "form-action 'none'",
    "require-trusted-types-for 'script'",
  ].join("; ");
  const html = `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>sixhop</title>
<link rel="icon" href="data:,">
<style>${style}</style>
<script type="module">${script}</script>
<body data-mode="${mode}">
<noscript>This page needs JavaScript.</noscript>
`;
  return { html, policy };
}

/** With no `<` left in it, no text can end the element. */
export function renderDocument(saved: SavedDocument): string {
  return `<script type="application/json">${stringifyJson(saved).replaceAll("<", "\\u003c")}</script>\n`;
}
