import { type AccessOptions, accessOf, requireContactFor } from "../../net/access.js";
import { RetryableFailure } from "../../net/failures.js";
import { proxiesOf } from "../../net/proxy.js";
import { DUMP_HOST } from "../../sources/downloads/dump-host.js";
import { Session } from "../../sources/downloads/session.js";
import { findOsmium } from "../../sources/osm/osmium.js";
import { WikiError } from "../../system/errors.js";
import { findProgram, programOutput } from "../../system/programs.js";
import { Reporter } from "../../system/progress.js";
import type { StepOptions } from "../../work/options.js";
import { apiChecks } from "./apis.js";
import { type Check, Untested } from "./check.js";
import { downloadChecks } from "./downloads.js";

export type DoctorOptions = AccessOptions & Pick<StepOptions, "signal" | "onProgress">;

export interface Finding extends Pick<Check, "name" | "assumption"> {
  state: "ok" | "skipped" | "failed";
  /** What was found instead, or why it was skipped. */
  detail?: string;
}

export interface DoctorResult {
  checks: Finding[];
  failed: number;
  requests: number;
}

/** Tries each tool and each kind of request, with the code and the schemas of the steps. */
export async function examine(
  options: DoctorOptions,
  onFinding: (finding: Finding) => void,
): Promise<DoctorResult> {
  const { signal = new AbortController().signal } = options;
  const report = new Reporter("doctor", options.onProgress);
  const access = accessOf(options);
  requireContactFor(access, new URL(DUMP_HOST));
  proxiesOf();
  return Session.during({ access, signal, report, isImpatient: true }, async (session) => {
    const checks: Finding[] = [];
    for (const check of [...toolChecks(signal), ...apiChecks(session, access), ...downloadChecks(session)]) {
      const finding = await findingOf(check);
      checks.push(finding);
      onFinding(finding);
    }
    const failed = checks.filter(({ state }) => state === "failed").length;
    return { checks, failed, requests: session.client.requests };
  });
}

async function findingOf({ name, assumption, run }: Check): Promise<Finding> {
  try {
    await run();
    return { name, assumption, state: "ok" };
  } catch (error) {
    if (error instanceof Untested) return { name, assumption, state: "skipped", detail: error.message };
    if (!(error instanceof RetryableFailure || error instanceof WikiError)) throw error;
    return { name, assumption, state: "failed", detail: error.message };
  }
}

function toolChecks(signal: AbortSignal): Check[] {
  const start = async (program: string): Promise<void> => {
    for await (const _ of programOutput(program, ["--version"], { signal }));
  };
  const optional = (name: string): Check => ({
    name,
    assumption: "it is installed and starts",
    async run() {
      const program = findProgram(name);
      if (!program) throw new Untested("It is not installed, so the built-in decompressor is used.");
      await start(program);
    },
  });
  return [
    { name: "osmium", assumption: "it is installed and starts", run: async () => start(findOsmium()) },
    optional("lbzip2"),
    optional("pigz"),
  ];
}
