import assert from "node:assert/strict";
import { createRequire } from "node:module";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { findBrowser } from "../../scripts/browser.ts";
import { MARKUP, markedUpRun } from "../support/marked-up.ts";
import { NODE_TOOLS } from "./support.ts";

const { chromium } = createRequire(join(NODE_TOOLS, "any.js"))("playwright-core");

test("in a browser the page fits a phone, is light or dark, loads nothing, and shows markup as text", async (t) => {
  const repo = markedUpRun(t);
  const address = pathToFileURL(repo.json(0, "report", "--html", "../page.html").html).href;
  const browser = await chromium.launch({ executablePath: findBrowser(), args: ["--disable-quic"] });
  t.after(() => browser.close());
  const backgrounds = new Set();
  for (const colorScheme of ["light", "dark"]) {
    const page = await browser.newPage({ colorScheme, viewport: { width: 360, height: 740 } });
    const requests: string[] = [];
    page.on("request", (request) => requests.push(request.url()));
    await page.goto(address);
    await page.click("summary:has(.bad)");

    for (const part of ["h1", "details[open] li", "details[open] pre"])
      assert.ok((await page.innerText(part)).includes(MARKUP), part);
    assert.deepEqual(
      [requests, await page.locator("img").count(), await page.locator("svg g").count()],
      [[address], 0, 2],
    );
    assert.equal(await page.locator('.track [title^="attempt"]').count(), 3);
    assert.equal(await page.evaluate("document.documentElement.scrollWidth"), 360);
    backgrounds.add(await page.evaluate("getComputedStyle(document.body).backgroundColor"));
  }
  assert.equal(backgrounds.size, 2);
});
