import { posix } from "node:path";
import type { AreaShape } from "../../model/area.js";
import { excerpt } from "../../net/failures.js";
import { isWithin } from "../../net/hosts.js";
import { DAY_MS } from "../../system/clock.js";
import { TryLaterError, WikiError } from "../../system/errors.js";
import { findRegion, outlineSchema, type Region, regionsSchema } from "./regions.js";
import { digestsIn, plainName, type RemoteFile } from "./remote-file.js";
import { isGone, type Session, shapedJson } from "./session.js";

const GEOFABRIK = "https://download.geofabrik.de";
const INDEX = `${GEOFABRIK}/index-v1-nogeom.json`;
const RETRY_SECONDS = 3600;
/** How long Geofabrik keeps each day's file. */
const DATED_DAYS = 7;

export function listRegions(session: Session): Promise<Region[]> {
  return session.json(INDEX, regionsSchema);
}

/** Null if Geofabrik has none. */
export function lookUpOutline(session: Session, id: string): Promise<AreaShape | null> {
  return session.ask({ address: `${GEOFABRIK}/index-v1.json` }, (response) =>
    isGone(response) ? null : shapedJson(response, outlineSchema(id)),
  );
}

export async function lookUpRegion(session: Session, typed: string): Promise<Region> {
  return findRegion(await listRegions(session), typed);
}

/**
 * The file that the region's address leads to now, else the newest dated one. The largest have no date: they
 * come from a mirror as `-latest`, and their only digest lies beside them there.
 */
export async function listExtract(session: Session, region: Region): Promise<RemoteFile> {
  const address = addressOf(region);
  const latest = await fileAt(session, region, address);
  if (latest) return latest;
  const dated = await newestDatedExtract(session, region);
  if (dated) {
    session.report.warn(
      `${address} does not lead to an extract with a checksum, so ${dated.address} is used instead.`,
    );
    return dated;
  }
  throw new TryLaterError(
    "busy",
    `Geofabrik does not have ${address} with its checksum, ` +
      `nor a dated extract from the last ${DATED_DAYS} days. ` +
      "This can last for a day after Geofabrik updates its files, so try again later.",
    { retryAfter: RETRY_SECONDS },
  );
}

/** The dated files lie beside `-latest`, as NAME-YYMMDD.osm.pbf. */
export async function newestDatedExtract(session: Session, region: Region): Promise<RemoteFile | undefined> {
  for (let days = 0; days <= DATED_DAYS; days++) {
    const date = new Date(Date.now() - days * DAY_MS).toISOString().slice(2, 10).replaceAll("-", "");
    const file = await fileAt(
      session,
      region,
      addressOf(region).replace(/-latest(?=\.osm\.pbf$)/, `-${date}`),
    );
    if (file) return file;
  }
  return undefined;
}

function addressOf({ id, urls: { pbf = "" } }: Region): string {
  if (URL.canParse(pbf) && isWithin([GEOFABRIK], new URL(pbf))) return pbf;
  const given = `"${excerpt(pbf)}" for ${excerpt(id)}`;
  throw new WikiError(
    "failed",
    `${INDEX} gives ${given}, which is not at ${GEOFABRIK}, so it is not downloaded.`,
  );
}

/** Undefined if the address leads in a circle, or to no file with a digest. */
async function fileAt(session: Session, { id }: Region, address: string): Promise<RemoteFile | undefined> {
  let found = await session.locate(address);
  // Geofabrik's redirects have put a slash after the file's name.
  if (found.url.pathname.endsWith("/")) {
    const mended = found.url.href.replace(/\/+$/, "");
    session.report.info(`${address} leads to a folder, so ${mended} is tried.`);
    found = await session.locate(mended);
  }
  if (!found.isThere || found.url.pathname.endsWith("/")) return undefined;
  const { url, bytes } = found;
  const [digest] = digestsIn((await session.text(`${url.origin}${url.pathname}.md5`)) ?? "", "md5").values();
  if (!digest) return undefined;
  // The files of georgia and us/georgia have the same name.
  const name = [...id.split("/").slice(0, -1), posix.basename(url.pathname)].join("-");
  return { name: plainName(name, INDEX), address: url.href, algorithm: "md5", digest, bytes };
}
