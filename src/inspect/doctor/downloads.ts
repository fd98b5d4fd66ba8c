import { bodyOf } from "../../net/statuses.js";
import { listContent, listEntities, listTables } from "../../sources/downloads/dump-host.js";
import { Enterprise } from "../../sources/downloads/enterprise.js";
import { listExtract, listRegions, newestDatedExtract } from "../../sources/downloads/geofabrik.js";
import { listQRank } from "../../sources/downloads/qrank.js";
import type { Region } from "../../sources/downloads/regions.js";
import type { RemoteFile } from "../../sources/downloads/remote-file.js";
import { AS_STORED, type Session } from "../../sources/downloads/session.js";
import { type Check, found, requireThat, Untested } from "./check.js";

const REGION = "andorra";
const SMALL_WIKI = "simplewiki";
const SERVES_RANGES = "and the server supports range requests";

/** Asks for the start of a file. A server that would send all of it is cut off. */
function askRange(host: Pick<Enterprise, "once">, { address }: RemoteFile): Promise<unknown> {
  return host.once(
    {
      address,
      headers: { ...AS_STORED, range: "bytes=0-15" },
      async receive({ status, body }) {
        requireThat(status === 206, `${address} ignores Range, so a download cannot be resumed.`);
        for await (const _ of body) break;
      },
    },
    (response) => response.status === 206 || bodyOf(response),
  );
}

export function downloadChecks(session: Session): Check[] {
  let region: Region | undefined;
  let tablesDate: string | undefined;
  return [
    {
      name: "geofabrik",
      assumption: `the index leads to an extract with an MD5, ${SERVES_RANGES}`,
      async run() {
        const regions = await listRegions(session);
        region = regions.find(({ id }) => id === REGION) ?? regions[0];
        await askRange(session, await listExtract(session, region));
      },
    },
    {
      name: "geofabrik dated files",
      assumption: "a dated extract from the last seven days exists, as a fallback for the -latest file",
      async run() {
        requireThat(
          await newestDatedExtract(session, found(region, "The region")),
          "No such extract was found.",
        );
      },
    },
    {
      name: "sql tables",
      assumption: `dumpstatus.json gives a table's size, address and SHA-1, ${SERVES_RANGES}`,
      async run() {
        const { date, files } = await listTables(session, "wikidatawiki", ["page", "redirect"]);
        tablesDate = date;
        await askRange(session, files[0]);
      },
    },
    {
      name: "wikidata dump",
      assumption: `a dated folder has a JSON dump with a SHA-1, ${SERVES_RANGES}`,
      run: async () => askRange(session, await listEntities(session, found(tablesDate, "The tables' date"))),
    },
    {
      name: "wikitext export",
      assumption: `SHA256SUMS names the parts of a wiki's text, ${SERVES_RANGES}`,
      run: async () => askRange(session, (await listContent(session, SMALL_WIKI))[0]),
    },
    {
      name: "qrank",
      assumption: `datapackage.json names the ranks with a SHA-256, ${SERVES_RANGES}`,
      run: async () => askRange(session, await listQRank(session)),
    },
    {
      name: "enterprise",
      assumption: `a login gives a token that lists chunks with an MD5, ${SERVES_RANGES}`,
      async run() {
        const enterprise = Enterprise.of(session);
        if (!enterprise) throw new Untested("WME_USERNAME and WME_PASSWORD are not set.");
        const [chunk] = await enterprise.listChunks(SMALL_WIKI);
        await askRange(enterprise, found(chunk, `A snapshot of ${SMALL_WIKI}`));
      },
    },
  ];
}
