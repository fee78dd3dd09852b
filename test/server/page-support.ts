import { afterAll, afterEach, beforeAll, expect } from "@jest/globals";
import { type Browser, chromium, type Page } from "playwright-core";

export const MARKUP = `</script><!--<img src=x onerror="document.title='run'"><script>`;

/** Gives a function that opens a page. A test fails if its page throws, breaks its policy or asks another host. */
export function usingChromium() {
  let browser: Browser;
  const faults: string[] = [];
  beforeAll(async () => {
    browser = await chromium.launch({ executablePath: process.env.SIXHOP_TEST_CHROMIUM });
  });
  afterEach(async () => {
    for (const context of browser.contexts()) await context.close();
    expect(faults.splice(0)).toEqual([]);
  });
  afterAll(() => browser.close());

  return async (url: string, options = {}): Promise<Page> => {
    const page = await browser.newPage({ permissions: ["clipboard-read", "clipboard-write"], ...options });
    page.setDefaultTimeout(20_000);
    page.on("pageerror", ({ message }) => faults.push(message));
    page.on("console", (message) => /Content.Security.Policy/.test(message.text()) && faults.push(message.text()));
    await page.route(
      ({ hostname }) => !["127.0.0.1", ""].includes(hostname),
      (route) => {
        faults.push(route.request().url());
        return route.abort();
      },
    );
    await page.goto(url);
    return page;
  };
}

/** Each highlight, as "text: answer". */
export const answers = (page: Page) =>
  page.locator("mark").evaluateAll((marks) => marks.map((mark) => mark.getAttribute("aria-label")));

export const press = (page: Page, name: string) => page.getByRole("button", { name, exact: true }).click();
