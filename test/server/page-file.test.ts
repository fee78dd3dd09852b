import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "@jest/globals";
import { push } from "../../src/neo4j.ts";
import { destinationOf } from "../../workers/collectors.ts";
import { exampleLines, file, kbOf, scratch, sixhop, toLines } from "../support/fixtures.ts";
import { cypher, newUrl } from "../support/neo4j.ts";
import { answers, MARKUP, press, usingChromium } from "./page-support.ts";

const open = usingChromium();

async function written(documents, ...options: string[]) {
  const path = join(scratch(), "graph.html");
  const { status } = await sixhop([
    "link",
    file("d.jsonl", toLines(documents)),
    "--threads",
    "1",
    "-o",
    path,
    ...options,
  ]);
  return { path, status, url: pathToFileURL(path).href };
}

test("one file shows several documents, with no server, and no text as markup", async () => {
  const kb = await kbOf(exampleLines("en/entities.jsonl"));
  const overlapping = [
    { start: 2, end: 14 },
    { start: 2, end: 7 },
  ];
  const documents = [
    { id: MARKUP, text: `Mercury sang with Queen at Wembley. ${MARKUP}` },
    { id: "bad", text: 7 },
    { id: "nested", text: "😀 Paris, Texas", mentions: overlapping },
  ];
  const { url, status } = await written(documents, "--kb", kb, "--explain");
  expect(status).toBe(1);
  const page = await open(url, { offline: true });

  expect(await page.locator(".text").textContent()).toBe(documents[0].text);
  expect(await page.locator("img").count()).toBe(0);
  expect(await page.locator(".winner").textContent()).toMatch(/Freddie Mercury.*British singer.*priors.*paths/);
  expect(await page.locator(".path").allTextContents()).toContain("Freddie Mercury → Queen (band)");
  await page.locator(".graph").getByRole("button", { name: "Queen" }).click();
  expect(await page.locator(".mention h2").textContent()).toBe("Queen → Queen (band)");
  expect(await page.getByRole("button", { name: /^Pin/ }).count()).toBe(0);

  await page.getByLabel("Document").selectOption({ index: 1 });
  expect(await page.locator(".status").textContent()).toContain("d.jsonl:2");
  await page.getByLabel("Document").selectOption({ index: 2 });
  expect(await page.locator(".text").textContent()).toBe(documents[2].text);
  expect(await page.locator("mark").allTextContents()).toEqual(["Paris", ", Texas"]);

  const { path } = await written([documents[0]], "--kb", kb, "--json");
  expect(JSON.parse(readFileSync(path, "utf8")).text).toBe(documents[0].text);
});

test("a queued run does not write its JSON into an HTML file", () => {
  expect(() => destinationOf(join(scratch(), "graph.html"))).toThrow('"sixhop link" writes CSV and HTML');
});

test("its Cypher finds the document's entities in Neo4j, whatever their ids", async () => {
  const ids = [`it's "x"]; //`, "back\\slash\\", "\\u0022 \\\\u0027 $kb $& `", "line\nbreak 𠮷😀"];
  const names = ["Alpha", "Beta", "Gamma", "Delta"];
  const entities = ids.map((id, i) => ({ id, name: names[i], links: [ids[(i + 1) % ids.length], "Other"] }));
  const [kb, neo4j] = [await kbOf([...entities, { id: "Other", name: "Other" }]), newUrl()];
  await push(kb, { neo4j });
  // Delta is only on a path.
  const mentions = [0, 6, 11].map((start, i) => ({ start, end: start + names[i].length }));
  const page = await open(
    (await written([{ text: "Alpha Beta Gamma", mentions }], "--kb", neo4j, "--profile", "bsaed")).url,
  );
  expect(await answers(page)).toEqual(["Alpha: Alpha", "Beta: Beta", "Gamma: Gamma"]);

  await press(page, "Copy Cypher");
  await page.getByText("Copied").waitFor();
  const rows = await cypher(newUrl(), await page.evaluate<string>("navigator.clipboard.readText()"));
  expect(rows).toEqual(
    expect.arrayContaining(
      ids.map((id) => [expect.objectContaining({ properties: expect.objectContaining({ id }) }), [expect.anything()]]),
    ),
  );
  expect(rows).toHaveLength(ids.length);
});
