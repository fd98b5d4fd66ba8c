import type { Command } from "commander";
import type { DoctorOptions, Finding } from "../../inspect/doctor/index.js";
import { counted } from "../../model/units.js";
import { ACCESS_OPTIONS } from "../../steps/options.js";
import { WikiError } from "../../system/errors.js";
import { action } from "../call.js";
import { printable } from "../display.js";
import { plainCommand } from "../flags.js";
import { addFlags } from "../option-flags.js";

function describeFinding({ name, assumption, state, detail }: Finding): string {
  const start = `${state.padEnd(8)} ${name.padEnd(26)}`;
  if (state !== "failed") return `${start} ${detail ?? assumption}`;
  return `${start} expected that ${assumption}\n${" ".repeat(start.length)} ${detail}`;
}

export function addDoctor(program: Command): void {
  const command = plainCommand(program, "doctor", {
    summary: "Check that the required tools are installed and the online services respond as expected",
    example: "wiki doctor --contact YOUR_EMAIL",
  });
  addFlags(command, ACCESS_OPTIONS).action(
    action<DoctorOptions>(async (call) => {
      const { examine } = await import("../../inspect/doctor/index.js");
      const result = await examine(call.options, (finding) => {
        if (call.options.json) call.event({ event: "check", ...finding });
        else call.write(`${printable(describeFinding(finding))}\n`);
      });
      call.findings = result;
      const failed = result.checks.filter(({ state }) => state === "failed").map(({ name }) => name);
      if (failed.length > 0) {
        throw new WikiError("failed", `${counted(failed.length, "check")} failed: ${failed.join(", ")}.`);
      }
      const skipped = result.checks.filter(({ state }) => state === "skipped").length;
      const passed = counted(result.checks.length - skipped, "check");
      call.result(
        result,
        `${passed} passed and ${skipped} skipped, in ${counted(result.requests, "request")}.`,
      );
    }),
  );
}
