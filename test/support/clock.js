// A clock for the commands and stand-ins that run in a test's process. Time stands still while anything
// works, and jumps to the next timer when everything waits. So waits take no time, and can be measured exactly.
import { subscribe, unsubscribe } from "node:diagnostics_channel";
import { setImmediate as nextTurn, setTimeout as reallySleep } from "node:timers/promises";
import { clock } from "../../dist/system/clock.js";

/** For a stand-in that takes its time. */
export { sleep } from "../../dist/system/clock.js";

const SOCKET_CHANNELS = ["net.client.socket", "net.server.socket"];
/** Work outside the event loop: files, connections that are being made, children and worker threads. */
const WORK = /^(FSReq|FileHandleCloseReq|CloseReq|GetAddrInfo|ConnectWrap|ProcessWrap|MessagePort)/;
/** Bytes on loopback arrive within one turn of the event loop, and undici adds turns of its own. */
const QUIET_TURNS = 4;
/** A jump this long may end a request for its silence, so work that Node does not list gets real time first. */
const LONG_JUMP_MS = 5001;
const GRACE_MS = 20;

/**
 * Takes over `Date`, `performance.now` and the product's timer until the test ends. Tests that use it must
 * not run side by side, and a command in a process of its own keeps the real time.
 * `elapsed` is the time since the call, and `advance(ms)` lets time pass between two commands.
 */
export function useClock(test) {
  const real = { Date, now: performance.now, after: clock.after };
  const start = { date: Date.now(), monotonic: Math.ceil(performance.now()) };
  const timers = new Set();
  const sockets = new Set();
  let elapsed = 0;
  let isRunning = false;

  const date = () => start.date + Math.floor(elapsed);
  globalThis.Date = new Proxy(Date, {
    construct: (target, given) => new target(...(given.length > 0 ? given : [date()])),
    get: (target, name) => (name === "now" ? date : target[name]),
  });
  performance.now = () => start.monotonic + elapsed;
  clock.after = (ms, action) => {
    const timer = { due: elapsed + ms, action };
    timers.add(timer);
    if (!isRunning) run();
    return () => timers.delete(timer);
  };
  const watch = ({ socket }) => sockets.add(socket.once("close", () => sockets.delete(socket)));
  for (const name of SOCKET_CHANNELS) subscribe(name, watch);
  test.after(() => {
    timers.clear();
    globalThis.Date = real.Date;
    performance.now = real.now;
    clock.after = real.after;
    for (const name of SOCKET_CHANNELS) unsubscribe(name, watch);
  });

  const first = () => [...timers].sort((a, b) => a.due - b.due)[0];
  const traffic = () => [...sockets].map((socket) => socket.bytesRead + socket.bytesWritten).join();
  const isWorking = () => process.getActiveResourcesInfo().some((name) => WORK.test(name));

  async function staysQuiet(timer) {
    const before = traffic();
    const isQuiet = () => !isWorking() && traffic() === before && first() === timer;
    for (let turn = 0; turn < QUIET_TURNS; turn++) {
      await nextTurn();
      if (!isQuiet()) return false;
    }
    if (timer.due - elapsed < LONG_JUMP_MS) return true;
    await reallySleep(GRACE_MS);
    await nextTurn();
    return isQuiet();
  }

  async function run() {
    isRunning = true;
    for (let timer = first(); timer; timer = first()) {
      if (await staysQuiet(timer)) {
        timers.delete(timer);
        elapsed = Math.max(elapsed, timer.due);
        timer.action();
      } else if (isWorking()) await reallySleep(1);
    }
    isRunning = false;
  }

  return {
    get elapsed() {
      return elapsed;
    },
    advance(ms) {
      elapsed += ms;
    },
  };
}
