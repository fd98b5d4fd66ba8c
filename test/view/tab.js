/** A browser tab on the viewer, with the questions that tests ask of it. */
export async function openTab(browser, url, options = {}) {
  const page = await browser.newPage({
    viewport: { width: 800, height: 520 },
    reducedMotion: "reduce",
    ...options,
  });
  // A browser without a GPU is slow on a busy machine.
  page.setDefaultTimeout(60_000);
  const errors = [];
  page.on("pageerror", (error) => errors.push(error.message));
  const requests = [];
  page.on("request", (request) => requests.push(request));
  const heading = (name) => page.getByRole("heading", { name, level: 1, exact: true }).waitFor();
  const until = (test, argument) => page.waitForFunction(test, argument, { polling: 50 });
  const settled = () =>
    until(
      () =>
        document.getElementById("panel").ariaBusy === "false" &&
        window.map.loaded() &&
        !window.map.isMoving(),
    );
  await page.goto(url);
  return {
    page,
    errors,
    requests,
    heading,
    until,
    settled,
    /** Follows an address within the page, and waits for its heading. */
    async go(hash, title) {
      await page.evaluate((to) => location.assign(`#/${to}`), hash);
      await heading(title);
    },
    button: (name) => page.getByRole("button", { name, exact: true }),
    /** The names in the panel's lists. */
    names: () => page.locator("#panel .title").allTextContents(),
    /** Waits until the list of the places in view has so many. */
    inView: (count) => page.getByRole("heading", { name: new RegExp(`^${count} places? in view`) }).waitFor(),
    link: (name) => page.locator("#panel").getByRole("link", { name }).first(),
    camera: () =>
      page.evaluate(() =>
        [window.map.getZoom(), ...window.map.getCenter().toArray()].map((n) => +n.toFixed(2)),
      ),
    /** The properties of what is drawn in some layers, once there are so many. */
    async drawn(layers, count) {
      const found = await until(
        ([layers, count]) => {
          const features = window.map.queryRenderedFeatures({ layers });
          const byId = new Map(features.map(({ properties }) => [properties.id, properties]));
          return byId.size >= count && [...byId.values()];
        },
        [layers, count],
      );
      return found.jsonValue();
    },
    /** Where a point of the map is in the window. */
    pixelOf: (point) =>
      page.evaluate((lonLat) => {
        const { left, top } = window.map.getContainer().getBoundingClientRect();
        const { x, y } = window.map.project(lonLat);
        return [left + x, top + y];
      }, point),
  };
}
