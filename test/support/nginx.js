import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { userInfo } from "node:os";
import { delimiter, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { scratch } from "./wiki.js";

// Only root has /usr/sbin on its PATH.
const folders = [...(process.env.PATH ?? "").split(delimiter), "/usr/sbin"];
const NGINX = folders.map((folder) => join(folder, "nginx")).find(existsSync);

/** The `skip` option of a test that needs nginx. */
export const needsNginx = { skip: !NGINX && "nginx is not installed" };

async function freePort() {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address();
  await once(probe.close(), "close");
  return port;
}

/** Serves a folder on loopback, as any user, with no settings but the system's list of file types. */
export async function startNginx(root) {
  const [prefix, port] = [scratch(), await freePort()];
  const temporary = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"];
  writeFileSync(
    join(prefix, "nginx.conf"),
    `daemon off; master_process off; pid nginx.pid; user ${userInfo().username};
    events {}
    http {
      include /etc/nginx/mime.types;
      access_log off;
      ${temporary.map((name) => `${name}_temp_path ${name};`).join(" ")}
      server { listen 127.0.0.1:${port}; root "${root}"; }
    }`,
  );
  const origin = `http://127.0.0.1:${port}`;
  let child;
  let closed;
  async function start() {
    child = spawn(NGINX, ["-p", prefix, "-c", "nginx.conf", "-e", "stderr"]);
    closed = once(child, "close");
    let log = "";
    child.stderr.on("data", (text) => {
      log += text;
    });
    while (!(await fetch(origin, { method: "HEAD" }).catch(() => sleep(20))))
      if (child.exitCode !== null) throw new Error(`nginx did not start: ${log}`);
  }
  await start();
  return { origin, start, stop: () => child.kill() && closed };
}
