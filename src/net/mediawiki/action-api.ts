import { z } from "zod";
import type { HttpClient, HttpRequest } from "../client.js";
import { excerpt, RetryableFailure, shaped } from "../failures.js";
import { Busy, bodyOf } from "../statuses.js";
import type { HttpResponse } from "../transport.js";

/** A longer query is posted. Servers refuse addresses from about 8 kB. */
const MAX_GET_LENGTH = 4000;
const FORM_HEADERS = {
  "content-type": "application/x-www-form-urlencoded",
  // Lets Wikimedia serve a POST from its nearest data centre, like a GET.
  "promise-non-write-api-action": "true",
};
/** Enough for 100,000 rows in one batch. */
const MAX_CONTINUATIONS = 200;
const NO_ACTION_CODES = ["badvalue", "unknown_action"];
const BUSY_CODES = ["maxlag", "ratelimited"];
/** Errors that one title or id brings on its whole batch. A database's errors are nobody's in particular. */
const ONE_MEMBER_CODES = /^(?:urlparam|no-such-entity|internal_api_error_(?!.*DB))/;

/** Wikidata counts this in `maxlag`. It can last for hours, and says nothing about reads. */
const QUERY_SERVICE_LAG = "wikibase-queryservice";

/** Nearly every Wikipedia has this article. That a wiki lacks a control's subject is an answer too. */
export const CONTROL_TITLE = "A";
export const CONTROL_FILE = "File:Example.jpg";
const CONTROL_SUBJECTS: [RegExp, string][] = [
  [/^Q\d+$/, "Q1"],
  [/^M\d+$/, "M1"],
  [/^File:/, CONTROL_FILE],
  [/^Category:/, "Category:A"],
];

interface RawAnswer {
  entities?: object;
  query?: { pages?: object; redirects?: unknown[]; interwiki?: unknown[] };
}

const errorSchema = z.object({ error: z.looseObject({ code: z.string(), info: z.string().default("") }) });

/** The API has answered with an error. */
export class ApiError extends RetryableFailure {
  constructor(readonly error: z.infer<typeof errorSchema>["error"]) {
    super(
      "api_error",
      `The API answered ${excerpt(error.code)}: ${excerpt(error.info)}`,
      ONE_MEMBER_CODES.test(error.code),
    );
  }
}

/** For the `continue` of an answer's schema. */
export const continuationSchema = z.record(z.string(), z.coerce.string()).default({});

export type Parameters = Record<string, string>;
export interface AskOptions extends Pick<HttpRequest, "hasFailedBefore"> {
  /** A wiki without this action is still a working one. */
  mayLackAction?: boolean;
}

/** Lets a later call go on with a query where this one was stopped. */
export interface Resumption<Answer> {
  /** What an earlier call has got for the same query. */
  earlier: Answer[];
  /** Gets all answers so far, before each request for a further one. */
  save(answers: Answer[]): void;
}

/** The `api.php` of any MediaWiki. An error or an answer of an unknown shape is thrown as RetryableFailure. */
export class ActionApi {
  private heedsLag = true;

  constructor(
    readonly client: HttpClient,
    readonly url: URL,
  ) {}

  async ask<Answer>(
    parameters: Parameters,
    schema: z.ZodType<Answer>,
    options: AskOptions = {},
  ): Promise<Answer> {
    const { hasFailedBefore, mayLackAction } = options;
    const { href, origin } = this.url;
    const lag: Parameters = this.heedsLag ? { maxlag: "5" } : {};
    const query = new URLSearchParams({ ...parameters, format: "json", ...lag }).toString();
    const sent =
      query.length > MAX_GET_LENGTH
        ? { address: href, headers: FORM_HEADERS, body: query }
        : { address: `${href}?${query}` };
    const control = controlOf(parameters);
    const request: HttpRequest = {
      ...sent,
      origins: [origin],
      api: "action",
      restsIfSlow: true,
      hasFailedBefore,
      control: control && (() => this.ask(control, schema, { mayLackAction })),
    };
    const isWaivable = ({ error }: ApiError): boolean => "maxlag" in lag && error.type === QUERY_SERVICE_LAG;
    const answer = await this.client.fetch<Answer | ApiError>(request, (response) => {
      const json = jsonOf(response);
      const error = errorOf(json);
      if (!error) return answerOf(json, schema, parameters);
      // An error that is returned counts as an answer, and one that is thrown may be an outage.
      if (isWaivable(error) || (mayLackAction && NO_ACTION_CODES.includes(error.error.code))) return error;
      throw BUSY_CODES.includes(error.error.code) ? new Busy(error.error.code) : error;
    });
    if (!(answer instanceof ApiError)) return answer;
    if (!isWaivable(answer)) throw answer;
    this.heedsLag = false;
    return this.ask(parameters, schema, options);
  }

  /** A query's answer and each of its continuations, but for those that `unfollowed` names. */
  async askToTheEnd<Answer extends { continue: Parameters }>(
    parameters: Parameters,
    schema: z.ZodType<Answer>,
    options: AskOptions & { unfollowed?: string[]; resumption?: Resumption<Answer> } = {},
  ): Promise<Answer[]> {
    const answers: Answer[] = [];
    const followed = new Set<string>();
    let continuation: Parameters = {};
    for (;;) {
      const earlier = options.resumption?.earlier[answers.length];
      if (!earlier && answers.length > 0) options.resumption?.save(answers);
      const answer: Answer = earlier ?? (await this.ask({ ...continuation, ...parameters }, schema, options));
      answers.push(answer);
      const due = Object.entries(answer.continue).filter(([name]) => !options.unfollowed?.includes(name));
      // `continue` itself only lists the modules that are done.
      if (due.every(([name]) => name === "continue")) return answers;
      const position = JSON.stringify(due);
      if (followed.has(position) || followed.size === MAX_CONTINUATIONS) {
        throw new RetryableFailure("bad_answer", "The API's continuation never ends.");
      }
      followed.add(position);
      continuation = Object.fromEntries(due);
    }
  }
}

/** The JSON of a 200. */
export function jsonOf(response: HttpResponse): unknown {
  const text = new TextDecoder().decode(bodyOf(response));
  try {
    return JSON.parse(text);
  } catch {
    throw new RetryableFailure("bad_answer", `The API's response is not JSON. It starts: ${excerpt(text)}`);
  }
}

function errorOf(json: unknown): ApiError | undefined {
  const error = errorSchema.safeParse(json).data?.error;
  return error && new ApiError(error);
}

/** The same request about an ordinary subject. */
function controlOf(parameters: Parameters): Parameters | undefined {
  const name = ["ids", "titles", "cmtitle"].find((each) => each in parameters);
  if (!name) return undefined;
  const subject =
    CONTROL_SUBJECTS.find(([form]) => form.test(parameters[name].split("|")[0]))?.[1] ?? CONTROL_TITLE;
  if (subject === parameters[name]) return undefined;
  const fromTheStart = Object.entries(parameters).filter(([key]) => !key.endsWith("continue"));
  return { ...Object.fromEntries(fromTheStart), [name]: subject };
}

function answerOf<Answer>(json: unknown, schema: z.ZodType<Answer>, parameters: Parameters): Answer {
  const answer = shaped(json, schema);
  if (answer instanceof RetryableFailure) throw answer;
  if (saysSomething(json as RawAnswer, parameters)) return answer;
  throw new RetryableFailure(
    "bad_answer",
    "The API's response is empty, or does not contain what was requested.",
  );
}

/** The API names even what it lacks. */
function saysSomething(answer: RawAnswer, { titles }: Parameters): boolean {
  const someHas = (things: object, ...keys: string[]): boolean =>
    Object.values(things).some((thing) => keys.some((key) => thing?.[key] !== undefined));
  const { entities, query } = answer;
  if (entities) return someHas(entities, "lastrevid", "missing");
  if (!query || titles === undefined) return Object.keys(query ?? answer).length > 0;
  const { pages = [], redirects = [], interwiki = [] } = query;
  return someHas(pages, "pageid", "missing", "invalid", "special") || redirects.length + interwiki.length > 0;
}
