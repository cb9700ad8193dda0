// What a person does with the app, at the width that the first argument names.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import type { Page } from "playwright-core";
import { link, look, SHAPES, shogun, tab, withPage } from "./browser.ts";
import { cable } from "./cable.ts";

const shape = process.argv[2] === "phone" ? "phone" : "desk";
const line = await cable(link);
const HOSTILE = "<img src=x onerror=alert(1)>";
const PLAN = `Add a greeting page
tasks:
  - {name: tidy, description: Remove the old build, assignee: ashigaru1}
  - {name: "${HOSTILE}", description: "/stall\\n/write hello.txt Hello", assignee: ashigaru2, acceptance: [It greets]}
  - {name: link, description: "/write link.txt hello", blocked_by: [tidy, "${HOSTILE}"], assignee: ashigaru2}`;
const IMAGE = new URL("../../assets/icon.png", import.meta.url).pathname;

async function sees(page: Page, text: string, picture?: string) {
  await page.locator("main").getByText(text).first().waitFor();
  assert.equal(await page.locator("main img").count(), 0);
  if (picture) await look(page, `${shape}-${picture}`);
}

async function givesAnOrderAndWatchesItMove(page: Page) {
  await page.getByLabel("What should the team do?").fill(PLAN);
  await page.keyboard.press("Control+Enter");
  await tab(page, "work");
  await page.getByRole("region", { name: "Working" }).getByText(HOSTILE).waitFor();
  await sees(page, "← t1, t2", "kanban");
  await tab(page, "team");
  await page.locator(".tile", { hasText: "make clean" }).waitFor();
  await sees(page, HOSTILE, "grid");
}

async function answersARealPermissionDialog(page: Page) {
  await tab(page, "home");
  const decision = page.locator(".decision", { hasText: "make clean" });
  await decision.waitFor();
  await look(page, `${shape}-home`);
  await decision.getByRole("button", { name: "Yes", exact: true }).click();
  await sees(page, "Nothing needs you");
  writeFileSync(`${process.env.HOME}/stage/release`, "");
  await page.locator("a.order", { hasText: "3/3" }).getByText("done").waitFor();
}

async function readsWhatCameOfIt(page: Page) {
  await page.locator("a.order").click();
  await page.locator(".diff .added", { hasText: /Hello/ }).waitFor();
  await sees(page, HOSTILE, "order");
  await page.locator(".graph a", { hasText: HOSTILE }).click();
  await page.getByRole("region", { name: "Reviews" }).getByText("Passed").waitFor();
  await page.locator(".diff .added", { hasText: /Hello/ }).waitFor();
  await sees(page, HOSTILE, "task");
  await tab(page, "dashboard");
  await page.getByRole("heading", { name: "Battle report" }).waitFor();
  await sees(page, HOSTILE, "dashboard");
  await tab(page, "cost");
  await sees(page, "ashigaru1", "cost");
}

async function typesIntoAPane(page: Page) {
  await tab(page, "terminal");
  await page.getByLabel("Type, then Send").fill("/say $(date) 将軍");
  await page.keyboard.press("Enter");
  await page.locator(".screen").getByText("$(date) 将軍").first().waitFor();
  await look(page, `${shape}-terminal`);
  await tab(page, "team");
  await page.getByRole("link", { name: "Ashigaru 1" }).click();
  await page.getByRole("button", { name: "↑" }).click();
  await sees(page, "accept edits on", "pane");
}

async function uploadsAndSharesAnImage(page: Page) {
  await tab(page, "home");
  await page.locator("input[type=file]").setInputFiles(IMAGE);
  await page.getByLabel("What should they see in it?").fill("The logo is off");
  await look(page, `${shape}-image`);
  await page.getByRole("dialog").getByRole("button", { name: "Send" }).click();
  await page.getByRole("dialog").waitFor({ state: "detached" });

  // A share menu posts this form, which the service worker takes.
  await page.evaluate(
    async (bytes) => {
      await navigator.serviceWorker.ready;
      const body = new FormData();
      body.set("image", new File([new Uint8Array(bytes)], "shot.png", { type: "image/png" }));
      await fetch("/share", { method: "POST", body });
    },
    Array.from(readFileSync(IMAGE)),
  );
  await page.reload();
  await page.getByLabel("What should they see in it?").fill("From the share menu");
  await page.keyboard.press("Control+Enter");
  await page.getByRole("dialog").waitFor({ state: "detached" });
}

async function losesTheConnectionAndCatchesUp(page: Page) {
  line.plug(false);
  await page.getByText("Reconnecting").waitFor();
  shogun("--as", "karo", "ask", "Ship it on Friday?", "--option", "Friday", "--option", "Monday");
  line.plug(true);
  await page.getByRole("button", { name: "Monday" }).waitFor();
}

async function speaksOtherLanguagesInTheDark(page: Page) {
  await page.emulateMedia({ colorScheme: "dark" });
  for (const [language, needsYou] of Object.entries({ ja: "要対応", th: "รอคุณตัดสินใจ" })) {
    await page.locator("select").selectOption(language);
    await sees(page, needsYou, `dark-${language}`);
  }
  await page.getByRole("button", { name: "Monday" }).press("Enter");
  await page.locator(".decision").waitFor({ state: "detached" });
  await page.getByRole("button", { name: "เลิกจับคู่อุปกรณ์นี้" }).click();
  await page.locator(".pairing").waitFor();
  await look(page, `${shape}-pairing`);
}

await withPage(line.link, SHAPES[shape], async (page) => {
  await page.getByText("Nothing needs you").waitFor();
  assert.ok(!page.url().includes("token"));
  await givesAnOrderAndWatchesItMove(page);
  await answersARealPermissionDialog(page);
  await readsWhatCameOfIt(page);
  await typesIntoAPane(page);
  await uploadsAndSharesAnImage(page);
  await losesTheConnectionAndCatchesUp(page);
  await speaksOtherLanguagesInTheDark(page);
});
