import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { promisify } from "node:util";
import { isLead } from "../apis/support.js";
import { world } from "../fetch/support.js";
import { rowsOf } from "../places/support.js";
import { scratch, WIKI } from "../support/wiki.js";
import { regions } from "./regions.js";

const PAGE = readFileSync(new URL("../../docs/guides/monthly-updates.md", import.meta.url), "utf8");
const [setUp, monthly, compare] = [...PAGE.matchAll(/```sh\n(.*?)```/gs)].map(([, code]) => code);

test("the commands of docs/guides/monthly-updates.md take two regions through two months", async (t) => {
  const web = await regions(t, 4);
  const cwd = scratch();
  // The command's clock is DAYS behind, so that the first month is over when the second begins.
  const clock = "data:text/javascript,const{now}=Date;Date.now=()=>now()-process.env.DAYS*864e5";
  const script = `#!/bin/sh\nexec '${process.execPath}' --import '${clock}' '${WIKI}' "$@"\n`;
  writeFileSync(join(cwd, "wiki"), script, { mode: 0o755 });
  const sh = (DAYS, ...parts) => {
    const env = { ...process.env, ...web.env, DAYS, PATH: `${cwd}:${process.env.PATH}` };
    return promisify(execFile)("sh", ["-e", "-c", parts.join("\n")], { cwd, env });
  };
  const published = () => rowsOf(join(cwd, "places.gpkg"), "SELECT id FROM places").length;
  web.world.wikipedia.ca = [];
  web.publish();
  web.extract("andorra", [1], 30);
  web.extract("malta", [2], 30);
  await sh(30, setUp.replace("YOUR_EMAIL", "me@example.org"), monthly);
  assert.equal(published(), 2);

  web.extract("andorra", [1, 3])();
  web.extract("malta", [2, 4]);
  web.server.log.length = 0;
  await assert.rejects(sh(0, monthly), { code: 75, stdout: /andorra +stopped.*\n.*malta +updated/ });
  assert.equal(published(), 2);
  web.extract("andorra", [1, 3]);
  const { stdout } = await sh(0, monthly, compare);
  assert.match(stdout, /andorra +updated.*\n.*malta +current/);
  assert.deepEqual([published(), web.server.log.filter(isLead).length], [4, 2]);
});

test("--dry-run says that it does not count the cache's answers", async (t) => {
  const web = await world(t);
  const dryRun = ["run", "--work", web.work, "--region", "valdoria", "--dry-run"];
  assert.match((await web.wiki([...dryRun, "--cache", scratch()])).stdout, /The cache may answer many/);
  assert.equal((await web.result(dryRun)).cache_may_answer, false);
});
