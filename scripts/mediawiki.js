// Runs a command beside a fresh MediaWiki on loopback, and removes the wiki afterwards:
//   node scripts/mediawiki.js npm run test:all
// The command finds the wiki's folder in WIKI_MEDIAWIKI. It holds LocalSettings.php, and the API's address in
// api.txt.
import { execFileSync, spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { appendFileSync, existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { constants, tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";

const MEDIAWIKI = "/usr/share/mediawiki";
const ROUTER = fileURLToPath(new URL("mediawiki-router.php", import.meta.url));

const [program, ...args] = process.argv.slice(2);
if (!program) fail("Usage: node scripts/mediawiki.js COMMAND [ARGUMENT...]");
if (!existsSync(MEDIAWIKI))
  fail("First run: sudo apt-get install --no-install-recommends mediawiki php-cli php-sqlite3 php-gd");

const folder = mkdtempSync(join(tmpdir(), "wiki-mediawiki-"));
const settings = join(folder, "LocalSettings.php");
const env = { ...process.env, MW_CONFIG_FILE: settings, WIKI_MEDIAWIKI: folder };
const server = spawn(
  "php",
  ["-q", "-d", "opcache.enable_cli=1", "-S", "127.0.0.1:0", "-t", MEDIAWIKI, ROUTER],
  {
    env,
    stdio: ["ignore", "ignore", "pipe"],
  },
);
let command;
for (const signal of ["SIGINT", "SIGTERM"])
  process.on(signal, () => (command ? command.kill(signal) : process.exit(1)));
process.on("exit", () => {
  server.kill();
  rmSync(folder, { recursive: true, force: true });
});

install(await originOf(server));
command = spawn(program, args, { env: { ...process.env, WIKI_MEDIAWIKI: folder }, stdio: "inherit" });
const [status, signal] = await once(command, "exit");
process.exit(status ?? 128 + constants.signals[signal]);

/** PHP names the port that it was given when it starts. */
function originOf(php) {
  return new Promise((resolve) => {
    php.on("exit", () => fail("PHP's server has ended."));
    createInterface({ input: php.stderr }).on("line", (line) => {
      const origin = /\((http:\S+)\) started/.exec(line);
      if (origin) resolve(origin[1]);
    });
  });
}

function install(origin) {
  const database = ["--dbtype", "sqlite", "--dbpath", join(folder, "data")];
  const site = [
    "--confpath",
    folder,
    "--server",
    origin,
    "--scriptpath",
    "",
    "--pass",
    randomUUID(),
    "Test wiki",
    "Admin",
  ];
  execFileSync("php", [join(MEDIAWIKI, "maintenance/install.php"), ...database, ...site], {
    env,
    stdio: ["ignore", "pipe", "inherit"],
  });
  appendFileSync(
    settings,
    `
$wgEnableUploads = true;
$wgUploadDirectory = __DIR__ . '/images';
$wgUploadPath = '/images';
$wgCacheDirectory = __DIR__ . '/cache';
$wgUseImageMagick = false;
$wgResponsiveImages = false;
$wgJobRunRate = 0;
// For rest.php's with_html, and a licence that a lead may be shipped under.
wfLoadExtension( 'VisualEditor' );
$wgRightsUrl = 'https://creativecommons.org/licenses/by-sa/4.0/deed.en';
// It calls no other host.
$wgUseInstantCommons = false;
$wgPingback = false;
`,
  );
  writeFileSync(join(folder, "api.txt"), `${origin}/api.php`);
}

function fail(message) {
  console.error(message);
  process.exit(2);
}
