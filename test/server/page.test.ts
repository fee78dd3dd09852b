import { readFileSync } from "node:fs";
import { beforeAll, expect, test } from "@jest/globals";
import type { Page } from "playwright-core";
import { example, exampleLines, file, kbOf, sixhop } from "../support/fixtures.ts";
import { served } from "../support/server.ts";
import { answers, MARKUP, press, usingChromium } from "./page-support.ts";

const CONCERT = "Mercury sang with Queen at Wembley.";
const ODD_ENTITIES = [
  { id: MARKUP, name: MARKUP, description: MARKUP, aliases: ["Zork"], url: "javascript:document.title='run'" },
  { id: "Zork_II", name: "Zork II", aliases: ["Zork"], url: "https://example.org/zork" },
];

const open = usingChromium();
let kb: string;
let server: Awaited<ReturnType<typeof served>>;
beforeAll(async () => {
  const entities = [...exampleLines("en/entities.jsonl"), ...exampleLines("zh/entities.jsonl"), ...ODD_ENTITIES];
  kb = await kbOf(entities, { language: "en" });
  server = await served(kb, ["--profile", "fast"]);
});

const settled = (page: Page) => page.locator('.document[aria-busy="false"]').waitFor({ state: "attached" });
const status = (page: Page) => page.locator(".status").textContent();

async function link(page: Page, text: string) {
  await page.getByLabel("Text", { exact: true }).fill(text);
  await press(page, "Link");
}

async function linked(text: string, options = {}) {
  const page = await open(server.url, options);
  await link(page, text);
  await settled(page);
  return page;
}

async function correct(page: Page, name: string) {
  await press(page, name);
  await settled(page);
}

test("by keyboard alone: link, read the evidence, pin, see the rest relink, and unpin", async () => {
  const page = await open(server.url);
  const focused = () => page.locator(":focus").getAttribute("aria-label");
  const tabTo = async (label: string) => {
    for (let i = 0; i < 20 && (await focused()) !== label; i++) await page.keyboard.press("Tab");
    expect(await focused()).toBe(label);
  };
  await page.locator("textarea:focus").waitFor();
  await page.keyboard.insertText("Queen met Mercury.");
  await page.keyboard.press("Control+Enter");
  await settled(page);
  // With bsaed, what a pin changes does not depend on the shipped weights.
  for (const key of ["Tab", "Tab"]) await page.keyboard.press(key);
  for (let i = 0; i < 2 && (await page.locator(":focus").inputValue()) !== "bsaed"; i++) await page.keyboard.press("b");
  await settled(page);
  expect(await page.getByLabel("Profile").inputValue()).toBe("bsaed");
  const before = await answers(page);
  expect(before).toEqual(["Queen: Elizabeth II", "Mercury: Mercury (planet)"]);

  await tabTo(before[0]!);
  await page.keyboard.press("ArrowRight");
  expect(await focused()).toBe(before[1]);
  expect(await page.locator(".winner dt").allTextContents()).toEqual(["Importance Rank", "context"]);

  await tabTo("Pin Freddie Mercury");
  await page.keyboard.press("Enter");
  await settled(page);
  expect(await answers(page)).toEqual(["Queen: Queen (band)", "Mercury: Freddie Mercury"]);
  expect(await status(page)).toContain("Relinked: Queen → Queen (band)");
  expect(await page.locator(".arcs path.chosen").count()).toBeGreaterThan(0);
  await page.locator(".path", { hasText: "Freddie Mercury → Queen (band)" }).first().waitFor();
  expect(await focused()).toBe("Unpin Freddie Mercury");
  await page.keyboard.press("Enter");
  await settled(page);
  expect(await answers(page)).toEqual(before);
});

test("every kind of correction reaches a download that eval and train read", async () => {
  const page = await linked(`😀 ${CONCERT} The fans sang. ${"We saw Paris. ".repeat(50)}`);
  await page.locator("mark", { hasText: "Mercury" }).click();
  expect(await page.locator(".winner dt").allTextContents()).toEqual(expect.arrayContaining(["priors", "paths"]));
  await correct(page, "None of these (NIL)");
  await page.locator("mark", { hasText: "Queen" }).click();
  await page.getByLabel("Find another entity").fill("micha");
  await correct(page, "Pin Michael Jordan");
  await page.locator("mark", { hasText: "Wembley" }).click();
  await correct(page, "Not a name");
  await page.getByLabel("Correct all 50 mentions").check();
  await correct(page, "Pin Paris, Texas");
  await page.evaluate(`{
    const node = [...document.querySelector(".text").childNodes].find(({ data }) => data?.includes("fans"));
    getSelection().setBaseAndExtent(node, node.data.indexOf(" fans"), node, node.data.indexOf("sang"));
  }`);
  await correct(page, "Add selection as a mention");
  expect(await page.locator("mark.nil").allTextContents()).toEqual(["Mercury", "fans"]);

  // Another text would lose all that.
  page.once("dialog", (dialog) => void dialog.dismiss());
  await link(page, "Paris");
  const [download] = await Promise.all([page.waitForEvent("download"), press(page, "Download as training data")]);
  const path = file(download.suggestedFilename(), readFileSync(await download.path()));
  const { mentions } = JSON.parse(readFileSync(path, "utf8"));
  expect(mentions).toHaveLength(53);
  expect([...mentions.slice(0, 3), mentions.at(-1)]).toEqual([
    { start: 2, end: 9, text: "Mercury", entity: null },
    { start: 20, end: 25, text: "Queen", entity: "Michael_Jordan" },
    { start: 42, end: 46, text: "fans", entity: null },
    { start: 746, end: 751, text: "Paris", entity: "Paris_Texas" },
  ]);

  const options = ["--kb", await kbOf(exampleLines("en/entities.jsonl")), "--profile", "fast"];
  const { errors } = JSON.parse((await sixhop(["eval", path, ...options, "--json"])).stdout);
  expect(JSON.stringify(errors)).toContain("Michael_Jordan");
  expect(await sixhop(["train", path, "--dev", example("en/documents.jsonl"), ...options])).toMatchObject({
    status: 0,
  });
});

test("on a narrow, dark screen, rare characters move no highlight and no text is markup", async () => {
  const text = `𠮷😀李荣浩在演唱会上唱了《李白》。👨‍👩‍👧 ${MARKUP} We played Zork.`;
  const page = await linked(text, { viewport: { width: 320, height: 640 }, colorScheme: "dark" });
  expect(await page.locator(".text").textContent()).toBe(text);
  expect(await page.locator("mark").allTextContents()).toEqual(expect.arrayContaining(["李荣浩", "李白", "Zork"]));

  await page.locator("mark", { hasText: "Zork" }).click();
  await page.locator(".about", { hasText: `${MARKUP} ${MARKUP}` }).waitFor();
  await page.locator(".about a").waitFor();
  expect(await page.locator(".about a").getAttribute("href")).toBe("https://example.org/zork");
  expect([await page.locator("img").count(), await page.title()]).toEqual([0, "sixhop"]);
  expect(await page.evaluate("document.documentElement.scrollWidth")).toBe(320);
  expect((await server.call("/")).headers["content-security-policy"]).toMatch(
    /^default-src 'none'; script-src 'sha256-/,
  );
});

test("a slow reply does not replace a newer one, and a failure keeps what is shown", async () => {
  const page = await open(server.url);
  let release;
  const held = new Promise((resolve) => (release = resolve));
  await page.route("**/api/link*", (route) => held.then(() => route.continue()), { times: 1 });
  const overtaken = page.waitForEvent("requestfailed");
  await link(page, "We saw Paris.");
  await link(page, CONCERT);
  await settled(page);
  release();
  await overtaken;
  expect(await page.locator(".text").textContent()).toBe(CONCERT);

  // The page offers only the profiles that work, so the request is changed on its way.
  await page.route("**/api/link*", (route) => route.continue({ url: route.request().url().replace("=fast", "=mff") }));
  await page.getByLabel("Profile").selectOption("fast");
  await settled(page);
  expect(await status(page)).toMatch(/could not be linked.*mff/);
  expect(await page.locator("mark").count()).toBe(3);
});
