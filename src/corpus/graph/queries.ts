import { lookupKey } from "../../model/folding.js";
import { byCodePoint, capitalize, tidyTitle } from "../../model/titles.js";
import { InputError } from "../../system/errors.js";
import { Pace } from "../../system/pace.js";
import { type Graph, withGraph } from "./graph.js";
import { GRAPH_STEP } from "./graph-file.js";
import { nearTitles } from "./near-titles.js";
import { listPaths, meet } from "./search.js";

/** The paths that are listed are held in memory. */
const MOST_PATHS = 1_000_000;

interface GraphQuery {
  /** The work directory. */
  work: string;
  signal?: AbortSignal;
}

export interface FindPathsOptions extends GraphQuery {
  from: string;
  to: string;
  /** The most paths to list. All are counted. Default: 100. */
  limit?: number;
}

export interface FindPathsResult {
  /** The articles that the two titles led to. */
  from: string;
  to: string;
  /** The links in a shortest path, or null without a path. */
  length: number | null;
  /** The number of all shortest paths. Beyond 2^53 it is the nearest finite number. */
  count: number;
  /** The same in decimal digits, always exact. */
  count_exact: string;
  paths: string[][];
}

export interface ListLinksOptions extends GraphQuery {
  title: string;
  /** List the articles that link to it. */
  incoming?: boolean;
}

export interface ListLinksResult {
  /** The article that the title led to. */
  title: string;
  direction: "outgoing" | "incoming";
  count: number;
  links: string[];
}

/**
 * Counts the shortest paths from one article to another, and lists the first of them in the order of their
 * titles.
 */
export async function findPaths({
  work,
  signal,
  limit = 100,
  ...titles
}: FindPathsOptions): Promise<FindPathsResult> {
  if (!Number.isInteger(limit) || limit < 0 || limit > MOST_PATHS) {
    throw new InputError(`The limit must be a whole number from 0 to ${MOST_PATHS}, not ${limit}.`);
  }
  return withGraph(work, async (graph) => {
    const pace = new Pace(signal);
    const [from, to] = [
      await findArticle(work, graph, titles.from, pace),
      await findArticle(work, graph, titles.to, pace),
    ];
    const meeting = await meet(graph, from, to, pace);
    const count = meeting?.count ?? 0n;
    return {
      from: graph.title(from),
      to: graph.title(to),
      length: meeting ? meeting.forward.depth + meeting.backward.depth : null,
      count: Math.min(Number(count), Number.MAX_VALUE),
      count_exact: String(count),
      paths: meeting && limit > 0 ? await listPaths(graph, meeting, limit, pace) : [],
    };
  });
}

/** The articles that an article links to, or that link to it, in the order of their titles. */
export function listLinks({ work, signal, title, incoming }: ListLinksOptions): Promise<ListLinksResult> {
  return withGraph(work, async (graph) => {
    const pace = new Pace(signal);
    const direction = incoming ? "incoming" : "outgoing";
    const article = await findArticle(work, graph, title, pace);
    const links: string[] = [];
    for (const other of graph.links(article, direction)) {
      links.push(graph.title(other));
      if (pace.isDue()) await pace.pause();
    }
    return { title: graph.title(article), direction, count: links.length, links: links.sort(byCodePoint) };
  });
}

/** The article that a person means by a title. An unknown title is an error that names near ones. */
async function findArticle(work: string, graph: Graph, typed: string, pace: Pace): Promise<number> {
  const title = tidyTitle(typed.replace(/(?<=.)#.*/s, ""));
  if (title === "") throw new InputError("A title is empty. Give the title of an article.");
  const caseless = (text: string): string =>
    tidyTitle(text).toUpperCase().toLowerCase().replaceAll("\u0307", "");
  // Rising numbers put articles before redirects.
  const names = [...graph.namesLike(title)].sort((a, b) => a - b);
  const rules: ((stored: string) => boolean)[] = [
    (stored) => stored === typed.replaceAll("_", " "),
    (stored) => stored === title,
    (stored) => stored === capitalize(title),
    (stored) => caseless(stored) === caseless(title),
  ];
  for (const isMatch of rules) {
    const name = names.find((candidate) => isMatch(graph.title(candidate)));
    if (name !== undefined) return graph.articleOf(name);
  }
  const near = (await nearTitles(graph, lookupKey(title), pace)).map((other) => `"${other}"`);
  const remedy =
    near.length > 0
      ? `Similar titles: ${near.join(", ")}.`
      : "No title is similar. The graph holds only articles (namespace 0).";
  const { dumpAge } = await import("../dump-age.js");
  throw new InputError(`No article has the title "${title}". ${remedy} ${await dumpAge(work, GRAPH_STEP)}`);
}
