import type { HttpClient } from "../../net/client.js";
import { type Outcome, outcomeOf, RetryableFailure, Unanswered } from "../../net/failures.js";
import { bodyOf } from "../../net/statuses.js";
import type { HttpResponse } from "../../net/transport.js";
import type { Endpoint } from "./endpoint.js";
import type { Source } from "./pictures.js";

const BYTES_PER_SECOND = 3e6;

/** Downloads from the hosts that the wiki's media may come from. */
export class Media {
  constructor(
    private readonly client: HttpClient,
    private readonly endpoint: Endpoint,
  ) {}

  /** An original that the server is too busy for is Postponed. */
  download({ url: address, input }: Source, hasFailedBefore: boolean): Promise<Outcome<Buffer>> {
    const { api, mediaOrigins } = this.endpoint;
    const request = { address, base: api, origins: mediaOrigins, bytesPerSecond: BYTES_PER_SECOND };
    return outcomeOf(
      this.client.fetch({ ...request, hasFailedBefore, isDispensable: input === "original" }, pictureOf),
    );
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
  throw new Unanswered("not_an_image", "The download is a web page, such as a login page, and no image.");
}
