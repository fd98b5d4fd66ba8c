import { resolve } from "node:path";
import type { Dump } from "../dumps/dump.js";
import { openDump } from "../dumps/open.js";
import { checkNamed } from "../inputs/file-identity.js";
import type { InputFile } from "../inputs/inputs-file.js";
import { InputError } from "../system/errors.js";
import type { StepContext } from "./context.js";
import { listPins } from "./pin-store.js";
import { InputComparison, type PinnedInput } from "./pinned-inputs.js";
import type { Changed, JobView } from "./step.js";

export interface DumpArgument<Header> {
  dump: Dump;
  header: Header;
  input: PinnedInput;
}

/** The dumps that a corpus command was given, by role. */
export interface DumpArguments<Role extends string, Header> {
  dumps: Record<Role, Dump>;
  headers: Record<Role, Header>;
  /** The refusal, if they are not those that the command began with. */
  changed?: Changed;
  /** A damaged one has been replaced, so the command must start over. */
  isReplaced: boolean;
  pin(context: StepContext): Record<Role, DumpArgument<Header>>;
}

/** Opens the dumps for a plan. `readHeader` refuses a wrong file. The caller compares `otherRole` itself. */
export async function openDumpArguments<Role extends string, Header>(
  job: JobView,
  paths: Record<Role, string>,
  readHeader: (dump: Dump, role: Role) => Promise<Header>,
  otherRole?: string,
): Promise<DumpArguments<Role, Header>> {
  const roles = Object.keys(paths) as Role[];
  const byRole = <Value>(value: (role: Role) => Value): Record<Role, Value> =>
    Object.fromEntries(roles.map((role) => [role, value(role)])) as Record<Role, Value>;
  const files = byRole((role): InputFile => ({ path: resolve(paths[role]) }));
  const dumps = {} as Record<Role, Dump>;
  const headers = {} as Record<Role, Header>;
  for (const role of roles) {
    const dump = await checkNamed(files[role], (path) => openDump(path, { plain: true }));
    if (Object.values<Dump>(dumps).some(({ path }) => path === dump.path)) {
      throw new InputError(`${dump.path} is given twice. Name each dump once.`);
    }
    dumps[role] = dump;
    headers[role] = await readHeader(dump, role);
  }
  const comparison = await InputComparison.of(job, files);
  return {
    dumps,
    headers,
    changed: otherRoles(job, roles, otherRole) ?? comparison.changed,
    isReplaced: comparison.replaced.length > 0,
    pin(context) {
      const inputs = comparison.pin(context);
      return byRole((role) => ({ dump: dumps[role], header: headers[role], input: inputs[role] }));
    },
  };
}

function otherRoles({ catalog, step }: JobView, roles: string[], otherRole?: string): Changed | undefined {
  const earlier = listPins(catalog, step).filter(({ role }) => role !== otherRole);
  const isSame = earlier.length === roles.length && earlier.every(({ role }) => roles.includes(role));
  if (earlier.length === 0 || isSame) return undefined;
  return {
    state: "changed",
    input: "dumps",
    problem: `The dumps have changed: ${step} began with ${earlier.map(({ path }) => path).join(", ")}.`,
    remedy: "Give the same dumps, or add --restart to start again.",
  };
}

/** Roles for the parts of one dump: "part 1", "part 2" and so on. */
export function partRoles(paths: string[]): Record<string, string> {
  return Object.fromEntries(paths.map((path, index) => [`part ${index + 1}`, path]));
}
