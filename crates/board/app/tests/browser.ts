// A Chromium on the app, and the team's command line beside it. The end-to-end tests start both
// the team and its server, and pass the link in the environment.

import { execFileSync } from "node:child_process";
import { type BrowserContextOptions, chromium, type Page } from "playwright-core";

export const link = process.env.SHOGUN_TEST_LINK ?? "";

export const SHAPES = {
  phone: { viewport: { width: 390, height: 844 }, deviceScaleFactor: 2, isMobile: true, hasTouch: true },
  desk: { viewport: { width: 1280, height: 800 } },
} satisfies Record<string, BrowserContextOptions>;

export function shogun(...args: string[]) {
  return JSON.parse(execFileSync("shogun", ["--json", ...args], { encoding: "utf8" }));
}

/** Runs `use` on a paired page, and fails if the page threw, broke its policy or asked another host. */
export async function withPage(
  link: string,
  options: BrowserContextOptions,
  use: (page: Page) => Promise<void>,
) {
  const browser = await chromium.launch({ executablePath: process.env.SHOGUN_TEST_CHROMIUM });
  const faults: string[] = [];
  try {
    const page = await browser.newPage(options);
    page.setDefaultTimeout(90_000);
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("console", (line) => line.text().includes("Content Security Policy") && faults.push(line.text()));
    page.on(
      "request",
      (request) => request.url().includes(new URL(link).origin) || faults.push(request.url()),
    );
    await page.goto(link);
    await use(page);
  } finally {
    await browser.close();
  }
  if (faults.length > 0) throw new Error(faults.join("\n"));
}

/** Fails if the view is wider than the window, and keeps a picture of it if a folder is named. */
export async function look(page: Page, name: string) {
  const spill = await page.locator("main").evaluate((main) => main.scrollWidth - main.clientWidth);
  if (spill > 0) throw new Error(`${name} is ${spill} px too wide`);
  const folder = process.env.SHOGUN_TEST_SCREENSHOTS;
  if (folder) await page.screenshot({ path: `${folder}/${name}.png` });
}

export function tab(page: Page, name: string) {
  return page.locator(`nav a[href="#/${name}"]`).click();
}
