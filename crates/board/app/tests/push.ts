// For the benchmark: how long a change takes to be drawn on an open kanban, and the longest frame
// meanwhile. It prints both, in milliseconds, as JSON.

import { link, SHAPES, shogun, tab, withPage } from "./browser.ts";

const ROUNDS = 20;

await withPage(link, SHAPES.desk, async (page) => {
  await tab(page, "work");
  await page.locator(".kanban").waitFor();
  const watch = await page.evaluateHandle(() => {
    const seen = { drawn: 0, longestFrame: 0 };
    const stamp = () => Object.assign(seen, { drawn: performance.timeOrigin + performance.now() });
    new MutationObserver(stamp).observe(document.body, {
      subtree: true,
      childList: true,
      characterData: true,
    });
    const frame = (before: number) => (now: number) => {
      seen.longestFrame = Math.max(seen.longestFrame, now - before);
      requestAnimationFrame(frame(now));
    };
    requestAnimationFrame((now) => requestAnimationFrame(frame(now)));
    return seen;
  });
  const pushes = [];
  for (let round = 0; round < ROUNDS; round++) {
    const made = Date.parse(shogun("task", `Pushed ${round}`).history[0].at);
    // A slow draw must not be taken for the next round's.
    for (let waits = 0; waits < 40; waits++) {
      await page.waitForTimeout(250);
      if ((await watch.jsonValue()).drawn >= made) break;
    }
    pushes.push((await watch.jsonValue()).drawn - made);
  }
  console.log(JSON.stringify({ pushes, longestFrame: (await watch.jsonValue()).longestFrame }));
});
