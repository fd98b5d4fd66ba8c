// Wikimedia Enterprise. No message here quotes its answers to a login or a token, which may repeat them.
import { z } from "zod";
import type { Environment } from "../../net/access.js";
import { RetryableFailure } from "../../net/failures.js";
import { bodyOf } from "../../net/statuses.js";
import { BusyStop } from "../../net/stops.js";
import { InputError, TryLaterError } from "../../system/errors.js";
import { Outdated, plainName, type RemoteFile } from "./remote-file.js";
import { isGone, type Reader, type Session, type SessionRequest, shapedJson } from "./session.js";

const LOGIN = "https://auth.enterprise.wikimedia.com/v1/login";
const SNAPSHOTS = "https://api.enterprise.wikimedia.com/v2/snapshots/";
const REFUSING_STATUSES = [400, 401, 403, 407, 422];
const FORBIDDEN = 403;
const EXPORT_SECONDS = 3600;

const loginSchema = z.object({ access_token: z.string().regex(/^[!-~]+$/) });
const snapshotSchema = z.object({ chunks: z.array(z.string()).nullish() });
export const chunksSchema = z.array(
  z.object({
    identifier: z.string(),
    version: z.hex().length(32),
    size: z.object({ value: z.number(), unit_text: z.literal("MB") }).optional(),
  }),
);

export function isAtEnterprise(address: string): boolean {
  return address.startsWith(SNAPSHOTS);
}

/** The token lives in memory, and goes only to the API's host. A download is redirected to storage. */
export class Enterprise {
  #token?: string;
  readonly #login: string;

  private constructor(
    private readonly session: Session,
    login: { username: string; password: string },
  ) {
    this.#login = JSON.stringify(login);
  }

  /** Undefined without an account. */
  static of(session: Session, env: Environment = process.env): Enterprise | undefined {
    const { WME_USERNAME: username, WME_PASSWORD: password } = env;
    if (username && password) return new Enterprise(session, { username, password });
    if (!username && !password) return undefined;
    throw new InputError("Only one of WME_USERNAME and WME_PASSWORD is set. Set both, or neither.");
  }

  /** The chunks of a Wikipedia's articles, in order. None if it has no snapshot. */
  async listChunks(wiki: string): Promise<RemoteFile[]> {
    const address = `${SNAPSHOTS}${wiki}_namespace_0/chunks`;
    const chunks = (await this.json(address, chunksSchema)) ?? [];
    if (chunks.length === 0) return [];
    const count = (await this.json(`${SNAPSHOTS}${wiki}_namespace_0`, snapshotSchema))?.chunks?.length ?? 0;
    if (chunks.length < count) {
      const finding = `${address} lists only ${chunks.length} of the ${count} chunks of its snapshot.`;
      throw new TryLaterError("busy", `${finding} Try again later.`, { retryAfter: EXPORT_SECONDS });
    }
    return chunks
      .sort((a, b) => a.identifier.localeCompare(b.identifier, "en", { numeric: true }))
      .map(({ identifier, version, size }) => ({
        name: `${plainName(identifier, address)}-${version.slice(0, 8)}.tar.gz`,
        address: `${address}/${identifier}/download`,
        algorithm: "md5",
        digest: version.toLowerCase(),
        bytes: size && Math.round(size.value * 1e6),
        isSizeRough: true,
      }));
  }

  /** `Session.once` with the token. */
  async once<Value>(request: SessionRequest, read: Reader<Value>): Promise<Value> {
    try {
      return await this.authorized(request, read);
    } catch (error) {
      if (!(error instanceof BusyStop)) throw error;
      const quota =
        "Enterprise also answers HTTP 429 once a free account has used its quota of 1,500 chunks a month.";
      throw new TryLaterError("busy", `${error.message} ${quota}`, { retryAfter: error.retry_after });
    }
  }

  /** Undefined if there is no such thing. */
  private json<Value>(address: string, schema: z.ZodType<Value>): Promise<Value | undefined> {
    return this.session.patiently(address, () =>
      this.once({ address }, (response) => (isGone(response) ? undefined : shapedJson(response, schema))),
    );
  }

  /** A token lasts a day, so one that is refused is renewed. */
  private async authorized<Value>(request: SessionRequest, read: Reader<Value>): Promise<Value> {
    const isFresh = this.#token === undefined;
    this.#token ??= await this.logIn();
    const headers = { ...request.headers, authorization: `Bearer ${this.#token}` };
    const answer = await this.session.once({ ...request, headers }, (response, url) => {
      const { status } = response;
      const isAtStorage = !isAtEnterprise(url.href);
      // S3 says so of a signature that has run out, and may of a file that is gone.
      if (isAtStorage && status === FORBIDDEN) {
        throw new Outdated(`${url.host} does not serve ${request.address} (HTTP ${status}).`);
      }
      const isRefusal = !isAtStorage && REFUSING_STATUSES.includes(status);
      return isRefusal ? { refusal: status } : { value: read(response, url) };
    });
    if (answer.refusal === undefined) return answer.value;
    this.#token = undefined;
    if (!isFresh) return this.authorized(request, read);
    throw new InputError(
      `Wikimedia Enterprise refuses ${request.address} with HTTP ${answer.refusal}. ` +
        "Check the account, and run the command again. Progress is kept.",
    );
  }

  private logIn(): Promise<string> {
    const request = { address: LOGIN, body: this.#login, headers: { "content-type": "application/json" } };
    return this.session.once(request, (response) => {
      if (REFUSING_STATUSES.includes(response.status)) {
        throw new InputError(
          `Wikimedia Enterprise refuses the login with HTTP ${response.status}. Check WME_USERNAME and ` +
            "WME_PASSWORD, or unset them to take articles from the API.",
        );
      }
      bodyOf(response);
      try {
        return shapedJson(response, loginSchema).access_token;
      } catch {
        throw new RetryableFailure("bad_answer", "The response to the login has no access_token.");
      }
    });
  }
}
