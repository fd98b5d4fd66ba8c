import { workerData } from "node:worker_threads";
import { WikiError } from "./errors.js";
import { type Outcome, type PoolData, startWorker } from "./worker-pool.js";

let worker: ReturnType<typeof startWorker> | undefined;

export default async function runTask(task: unknown): Promise<Outcome<unknown>> {
  try {
    // Tinypool puts its own data first.
    worker ??= startWorker(workerData[1] as PoolData);
    return { result: await (await worker)(task) };
  } catch (error) {
    if (error instanceof WikiError) return { code: error.code, message: error.message };
    throw error;
  }
}
