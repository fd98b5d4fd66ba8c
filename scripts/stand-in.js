// Serves the invented valley on loopback until it is stopped, so that the guides can be followed by hand
// without a network.
import { fileURLToPath } from "node:url";
import { COUNTERPARTS, REGIONS, startGuides } from "../fixtures/stand-in/guides.js";
import { ACCOUNT } from "../fixtures/stand-in/region.js";

const { env } = await startGuides();
const variables = Object.entries(env).map(([name, value]) => `${name}='${value}'`);
const counterparts = Object.entries(COUNTERPARTS).map(([real, ours]) => `  ${real.padEnd(26)} ${ours}`);

console.log(`A stand-in is playing Geofabrik and Wikimedia. Ctrl-C stops it.
Type this in another terminal, and then follow a guide there:

  export ${variables.join(" ")}

These regions are all one invented valley: ${REGIONS.join(", ")}.
The wiki simplewiki has its articles. Any contact will do.
The Enterprise account is WME_USERNAME='${ACCOUNT.username}' WME_PASSWORD='${ACCOUNT.password}'.
For tour.gpx, copy ${fileURLToPath(new URL("../fixtures/region/tour.gpx", import.meta.url))}.
Where a guide names a real place, type the one on the right:

${counterparts.join("\n")}`);
