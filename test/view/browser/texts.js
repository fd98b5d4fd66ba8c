import assert from "node:assert/strict";
import { test } from "node:test";
import { needsSamples } from "../../support/wiki.js";
import { view } from "../support.js";
import { BEGINNINGS, HOSTILE } from "../town.js";
import { browser, IN_TOWN, inTab, job } from "./setup.js";

let server;
async function url() {
  server = await view(["--work", job.work]);
  await server.indexed();
  return server.url;
}

// Without the policy, this shows that the page is safe by itself.
inTab("a job's texts", { url, bypassCSP: true }, (tab) => {
  test("real leads begin with their first sentence, and real credits are whole", needsSamples, async () => {
    const { page } = tab;
    for (const [key, beginning] of Object.entries(BEGINNINGS)) {
      await tab.go(`place/${encodeURIComponent(key)}`, key.slice(3));
      assert.match((await page.innerText(".lead")).replace(/\s/g, " "), beginning);
      await page.evaluate(() => document.querySelector(".read-on")?.click());
      assert.equal(await page.locator(".lead > [hidden]").count(), 0);
      assert.doesNotMatch(await page.innerText("#panel"), /Coordinates|undefined|\[\d+\]|mw-parser/);
      assert.match(await page.textContent("article .credit"), / · CC BY-SA 4\.0$/);
      assert.match(await page.textContent("figcaption"), /^[^<]+ · ([^<]+ · CC BY[^<]*|Public domain)$/);
    }
  });

  test("hostile text stays text, and hostile markup neither runs nor loads", async () => {
    const { page } = tab;
    const query = `search/${encodeURIComponent(HOSTILE)}`;
    const pages = { failures: "Failures", [query]: `Search for “${HOSTILE}”`, "place/Q7": HOSTILE };
    const active = "body :is(.evil, script, iframe, [onclick], [onload], [href*='script:'], [src*=evil])";
    for (const [hash, name] of Object.entries(pages)) {
      await tab.go(hash, name);
      assert.match(await page.textContent("#panel"), /onerror/);
      assert.equal(await page.locator(active).count(), 0);
    }
    assert.equal(await page.textContent(".lead b"), "kept");
    assert.equal(await page.evaluate(() => window.ran), undefined);
  });

  test("a wrong address gets a message", async () => {
    const wrong = { nowhere: /no page “nowhere”/, "place/Q999": /Q999/, "search/%E0": /mistyped/ };
    for (const [hash, message] of Object.entries(wrong)) {
      await tab.go(hash, "Nothing to show");
      await tab.page.getByRole("alert").getByText(message).waitFor();
    }
    const other = await browser.newPage();
    await other.goto(`${server.url}nowhere`);
    assert.equal(await other.textContent("h1"), "There is no such page");
    await other.close();
  });

  test("a language that was chosen holds on Back, in links and on the next visit", async () => {
    const { page } = tab;
    await tab.go(IN_TOWN, job.work.split("/").at(-1));
    await tab.link("Thamesford").click();
    await tab.button("Deutsch").click();
    await tab.heading("Themsefurt");
    assert.equal(await page.textContent(".lead [lang=de]"), "Themsefurt ist eine Stadt.");
    assert.equal(await page.locator(".other-language").count(), 0);
    await page.goBack();
    await tab.inView(5);
    assert.equal(await tab.link("Themsefurt").getAttribute("href"), "#/place/Q1?language=de");
    await tab.settled();
    assert.equal((await tab.drawn(["dots"], 5)).find(({ id }) => id === "Q1").name, "Themsefurt");
    await page.goto("about:blank");
    await page.goto(`${server.url}#/place/${encodeURIComponent("en:Lone Inn")}`);
    assert.equal(
      await page.textContent(".other-language"),
      "There is no text in German. This one is in English.",
    );
    await tab.go("place/Q1?language=en", "Thamesford");
    await page.getByRole("combobox").selectOption("Deutsch");
    await tab.heading("Themsefurt");
  });
});
