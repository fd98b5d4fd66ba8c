import assert from "node:assert/strict";
import dns from "node:dns";
import { once } from "node:events";
import { connect, createServer } from "node:net";
import { test } from "node:test";
import { Worker } from "node:worker_threads";
import { Job } from "./support.js";

/** Accepts no connection until it is woken. Linux drops a handshake that finds its queue full. */
const SLOW_SERVER = `
  const { parentPort, workerData } = require("node:worker_threads");
  const answer = JSON.stringify({ query: { categorymembers: [{ title: "File:A.png" }] } });
  const server = require("node:http").createServer((_, response) => response.end(answer));
  server.listen({ host: "127.0.0.1", port: 0, backlog: 1 }, () => {
    parentPort.postMessage(server.address().port);
    Atomics.wait(workerData, 0, 0);
  });`;

const onLinux = { skip: process.platform !== "linux" && "it needs Linux's loopback" };

test("a handshake of a second connects, though the host's other address is dead", onLinux, async (t) => {
  const gate = new Int32Array(new SharedArrayBuffer(4));
  const worker = new Worker(SLOW_SERVER, { eval: true, workerData: gate });
  const [port] = await once(worker, "message");
  const dead = createServer().listen(port, "127.0.0.2");
  await once(dead, "listening");
  dead.close();
  const queue = [connect(port, "127.0.0.1"), connect(port, "127.0.0.1")];
  await Promise.all(queue.map((socket) => once(socket, "connect")));
  t.after(() => Promise.all([...queue.map((socket) => socket.destroy()), worker.terminate()]));
  t.mock.method(dns, "lookup", (_host, _options, found) => {
    setTimeout(() => Atomics.notify(gate, 0), 500);
    setImmediate(
      found,
      null,
      ["127.0.0.1", "127.0.0.2"].map((address) => ({ address, family: 4 })),
    );
  });

  const job = new Job(`http://localhost:${port}/api.php`).request({ Q1: { categories: ["A"] } });
  const { categories, requests } = await job.run();
  assert.deepEqual([categories, requests, dns.lookup.mock.callCount()], [1, 1, 1]);
});
