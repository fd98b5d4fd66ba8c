// What one call lists, downloads and writes.

import { REGION_OUTLINE } from "../../catalog/unlinked.js";
import { fingerprintOf } from "../../inputs/file-identity.js";
import type { Inputs } from "../../inputs/inputs-file.js";
import type { AreaShape } from "../../model/area.js";
import { type Access, warnOfOddContact } from "../../net/access.js";
import { Downloader } from "../../sources/downloads/downloader.js";
import { Enterprise } from "../../sources/downloads/enterprise.js";
import { lookUpOutline } from "../../sources/downloads/geofabrik.js";
import { Session } from "../../sources/downloads/session.js";
import type { StepContext } from "../../work/context.js";
import { backoffsIn } from "../../work/network.js";
import { note } from "../../work/notes.js";
import { statedFor } from "../../work/pin-store.js";
import type { JobView } from "../../work/step.js";
import type { FetchOptions } from "../options.js";
import { type Choices, checkedAccess, folderOf, lacksOutline, mirrorOf, noteChoices } from "./choices.js";
import type { FetchResult } from "./index.js";
import { InputsDraft } from "./inputs-draft.js";
import { type Entries, entriesOf, Lister, type Sources, sourceNameOf } from "./sources.js";

/** What the listings said when the job began. A rerun keeps to it. */
export interface Listed extends Pick<FetchResult, "region" | "source"> {
  sources: Sources;
  /** If this call has asked for it. It is stored by itself. */
  outline?: AreaShape | null;
}

export const LISTED = note<Listed>("fetch", "listed");

/** What one call works from. */
export interface Task {
  options: FetchOptions;
  choices: Choices;
  draft: InputsDraft;
  inputs?: Inputs;
}

export function accessFor({ options, choices, inputs }: Task): Access {
  return checkedAccess(options, folderOf(choices, options), inputs);
}

function listerFor(session: Session, { choices, draft }: Task): { lister: Lister; enterprise?: Enterprise } {
  const enterprise = choices.source === "dumps" ? Enterprise.of(session) : undefined;
  return { lister: new Lister(session, choices, enterprise, (key) => draft.isUsers(key)), enterprise };
}

export async function listMore(job: JobView, task: Task, names: string[], begun?: Listed): Promise<Listed> {
  const { catalog, signal, report } = job;
  const access = accessFor(task);
  warnOfOddContact(access, (text) => report.warn(text));
  // A plan keeps to the backoffs of earlier calls, and can store none.
  const backoffs = { ...backoffsIn(catalog), set: () => {} };
  return Session.during({ access, signal, report, backoffs }, async (session) => {
    const { lister } = listerFor(session, task);
    const { region: typed, source } = task.choices;
    const region = typed === begun?.region ? typed : (await lister.region()).id;
    const sources = { ...begun?.sources };
    for (const name of names) sources[name] = await lister.list(name);
    const outline = lacksOutline(catalog, task.options) ? await lookUpOutline(session, region) : undefined;
    return { region, source, sources, outline };
  });
}

/** What inputs.json should have. An entry from before a restart that no source gives now has no value. */
export function entriesFor({ draft, options }: Task, sources: Sources): Entries {
  const stale = draft.writtenKeys().filter((key) => !draft.isUsers(sourceNameOf(key)));
  return Object.assign(
    Object.fromEntries(stale.map((key) => [key, undefined])),
    ...Object.entries(sources).map(([name, source]) => entriesOf(name, source)),
    { contact: options.contact?.trim() || draft.valueOf("contact") },
  );
}

export async function fetchAll(
  context: StepContext,
  task: Task,
  { outline, ...listed }: Listed,
  due: string[],
): Promise<FetchResult> {
  const { catalog, signal, report } = context;
  const { choices, options } = task;
  const { region, source, sources } = listed;
  const folder = folderOf(choices, options);
  catalog.transaction(() => {
    noteChoices(catalog, options, choices);
    LISTED.set(catalog, listed);
    if (outline !== undefined) REGION_OUTLINE.set(catalog, outline);
  });
  const files = due.flatMap((name) => sources[name].files);
  const lacking = folder.lackingBytes(...files);
  if (lacking > 0) folder.requireRoom(lacking);
  const access = files.length > 0 ? accessFor(task) : { waitScale: 1 };
  const downloaded = await Session.during(
    { access, signal, report, backoffs: backoffsIn(catalog) },
    async (session) => {
      const { lister, enterprise } = listerFor(session, task);
      const downloader = new Downloader(session, folder, { mirror: mirrorOf(choices), enterprise });
      for (const name of due) {
        const fetched = await downloader.fetchAll(sources[name].files, async () => {
          sources[name] = await lister.list(name);
          LISTED.set(catalog, listed);
          return sources[name].files;
        });
        for (const { path, sha256 } of fetched) statedFor(sha256).set(catalog, fingerprintOf(path));
        sources[name].fetched = fetched.map((file) => task.draft.named(file));
        LISTED.set(catalog, listed);
      }
      return downloader.bytes;
    },
  );
  // The user may have edited the file in the hours since the plan.
  const draft = new InputsDraft(catalog, options);
  await draft.write(entriesFor({ ...task, draft }, sources), choices.languages);
  return {
    step: "fetch",
    region,
    source,
    languages: choices.languages,
    inputs: draft.path,
    files: Object.values(sources).flatMap(({ files, fetched = [] }) =>
      fetched.map((file, at) => ({ key: files[at].key, ...file })),
    ),
    downloaded_bytes: downloaded,
  };
}
