import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "@jest/globals";
import { chromium } from "playwright-core";
import { addressOf } from "../../src/neo4j/address.ts";
import { query } from "../../src/neo4j/queries.ts";
import { example, ROOT, sixhop } from "../support/fixtures.ts";
import { newUrl } from "../support/neo4j.ts";

const { SIXHOP_TEST_CHROMIUM, SIXHOP_TEST_BROWSER_URL, SIXHOP_TEST_SCREENSHOT, NEO4J_PASSWORD } = process.env;

test("Neo4j Browser draws a candidate graph in our style", async () => {
  const url = newUrl();
  await sixhop(["import", example("en/entities.jsonl"), "--kb", url]);
  await sixhop(["link", example("en/documents.jsonl"), "--kb", url, "--record", "graph"]);

  const browser = await chromium.launch({ executablePath: SIXHOP_TEST_CHROMIUM });
  try {
    const page = await browser.newPage({ viewport: { width: 1400, height: 950 } });
    // Browser asks outside hosts for fonts and analytics.
    await page.route(
      ({ hostname }) => hostname !== "127.0.0.1",
      (route) => route.abort(),
    );
    await page.goto(SIXHOP_TEST_BROWSER_URL!);
    await page.getByTestId("username").fill("neo4j");
    await page.getByTestId("password").fill(NEO4J_PASSWORD!);
    await page.getByTestId("connect").click();
    await page.getByText("You are connected").waitFor();
    const run = async (command) => {
      await page.getByTestId("activeEditor").click();
      await page.keyboard.insertText(command);
      await page.getByTestId("editor-Run").click();
    };
    await run(`:style ${readFileSync(join(ROOT, "cypher/browser/style.grass"), "utf8").replaceAll("\n", " ")}`);
    await run(`:param {kb: '${addressOf(url).kb}', run: 'default', document: 'concert'}`);
    await page.getByText("Successfully set your parameters").waitFor();
    await run(query("browser/candidate-graph"));

    const nodes = page.locator("svg g.node");
    await nodes.first().waitFor();
    const winners = nodes.filter({ has: page.locator('circle[fill="#1B7F4B"]') });
    const captions = (await winners.allTextContents()).map((text) => text.replace(/\s/g, ""));
    expect(captions.sort()).toEqual(["FreddieMercury", "Queen(band)", "WembleyStadium"]);
    expect(await nodes.count()).toBe(9);
    expect(await page.locator("svg g.relationship").allTextContents()).toContain("1.00 (1/1)");
    if (SIXHOP_TEST_SCREENSHOT) {
      await page.locator('[title="Fullscreen"]').first().click();
      await page.waitForTimeout(3000);
      await page.screenshot({ path: SIXHOP_TEST_SCREENSHOT });
    }
  } finally {
    await browser.close();
  }
});
