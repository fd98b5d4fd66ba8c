import type { HttpClient, HttpRequest } from "../../net/client.js";
import { type Outcome, outcomeOf, RetryableFailure, Unanswered } from "../../net/failures.js";
import { MEDIA_CONNECTIONS } from "../../net/pace.js";
import { bodyOf } from "../../net/statuses.js";
import type { HttpResponse } from "../../net/transport.js";
import type { Endpoint } from "./endpoint.js";
import type { Source } from "./pictures.js";

/** For all connections together. */
const BYTES_PER_SECOND = 3e6;

/** Whether the media have hosts of their own, which are asked beside the API. */
export function hasMediaHosts({ api, mediaOrigins }: Endpoint): boolean {
  return !mediaOrigins.includes(api.origin);
}

/** Downloads over one connection, from the hosts that the wiki's media may come from. */
export class Media {
  constructor(
    private readonly client: HttpClient,
    private readonly endpoint: Endpoint,
  ) {}

  /** An original that the server is too busy for is Postponed. */
  download(
    { url: address, input }: Source,
    more?: Pick<HttpRequest, "hasFailedBefore" | "isTriedOnce" | "control">,
  ): Promise<Outcome<Buffer>> {
    const { api: base, mediaOrigins: origins } = this.endpoint;
    const bytesPerSecond = BYTES_PER_SECOND / (hasMediaHosts(this.endpoint) ? MEDIA_CONNECTIONS : 1);
    const request = { address, base, origins, bytesPerSecond, isDispensable: input === "original", ...more };
    return outcomeOf(this.client.fetch(request, pictureOf));
  }
}

function pictureOf(response: HttpResponse): Buffer {
  // The thumbnailer gives this 429 for one file that it has failed on several times. Waiting would not help.
  if (response.status === 429 && response.body.includes("failing image")) {
    throw new RetryableFailure(
      "no_thumbnail",
      "The server has given up making a thumbnail of this file for now (HTTP 429).",
    );
  }
  const body = bodyOf(response);
  if (!response.header("content-type")?.startsWith("text/html")) return body;
  throw new Unanswered(
    "not_an_image",
    "The download is a web page, such as a login page, instead of an image.",
  );
}
