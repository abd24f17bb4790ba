// One repository's REST API, through Octokit, which pages, retries and waits out rate limits as GitHub's docs ask.
import { Octokit } from "@octokit/core";
import { paginateRest } from "@octokit/plugin-paginate-rest";
import { retry } from "@octokit/plugin-retry";
import { throttling } from "@octokit/plugin-throttling";
import { errorMessage, LhError } from "../core/errors.js";
import { oneLine } from "../core/text.js";
import { VERSION } from "../core/version.js";
import type { ForgeAddress } from "./address.js";

type Parameters = Record<string, unknown>;

export class ForgeError extends LhError {
  constructor(
    readonly status: number,
    message: string,
  ) {
    const isLogin = [401, 403, 404].includes(status);
    const hint =
      "See that factory.forge names the repository, and that the token may write its issues and pull requests";
    super("broken", message, isLogin ? hint : "Run the command again later: it goes on from where it stopped");
  }
}

/** For a request to which these statuses are answers. */
export function unless(...statuses: number[]): (error: unknown) => undefined {
  return (error) => {
    if (error instanceof ForgeError && statuses.includes(error.status)) return undefined;
    throw error;
  };
}

export interface Api {
  /** A route is a method and a path below the repository, such as "GET /issues/1". */
  request<Data>(route: string, parameters?: Parameters): Promise<Data>;
  /** Every page. */
  list<Item>(path: string, parameters?: Parameters): Promise<Item[]>;
}

const Client = Octokit.plugin(paginateRest, retry, throttling);
const REQUEST_MS = 60_000;
const MOST_WAITS = 3;
/** Past this a later sweep does better than a job that sleeps. */
const LONGEST_WAIT_SECONDS = 15 * 60;
const SILENT = { debug() {}, info() {}, warn() {}, error() {} };

export function connect({ kind, api, repo }: ForgeAddress, token: string, say: (line: string) => void): Api {
  const waits = (seconds: number, _: unknown, __: unknown, earlier: number): boolean => {
    if (earlier >= MOST_WAITS || seconds > LONGEST_WAIT_SECONDS) return false;
    say(`The forge's rate limit is reached. Waiting ${seconds} s`);
    return true;
  };
  const isGitHub = kind === "github";
  const client = new Client({
    auth: token,
    baseUrl: api,
    userAgent: `lean-harness/${VERSION}`,
    log: SILENT,
    request: {
      fetch: (url: string, init: RequestInit) => fetch(url, { ...init, signal: AbortSignal.timeout(REQUEST_MS) }),
    },
    // A 429 is the throttle's, which waits for as long as it is told to.
    retry: { doNotRetry: [400, 401, 403, 404, 405, 409, 410, 413, 422, 423, 451, ...(isGitHub ? [429] : [])] },
    throttle: { enabled: isGitHub, onRateLimit: waits, onSecondaryRateLimit: waits },
  });
  const headers = isGitHub ? { accept: "application/vnd.github+json", "x-github-api-version": "2022-11-28" } : {};
  const failure = (route: string) => (error: unknown) => {
    const message = `${new URL(api).host} failed ${route} of ${repo}: ${oneLine(errorMessage(error), 300)}`;
    throw new ForgeError((error as { status?: number }).status ?? 0, message);
  };
  const below = (route: string): string => route.replace(" /", ` /repos/${repo}/`);

  return {
    request: (route, parameters) =>
      client.request(below(route), { ...parameters, headers }).then(({ data }) => data, failure(route)),
    async list<Item>(path: string, parameters?: Parameters): Promise<Item[]> {
      const items: Item[] = [];
      const query = { ...parameters, headers, [isGitHub ? "per_page" : "limit"]: 100 };
      try {
        // The library also takes the list out of a reply such as {total_count, check_runs}.
        for await (const { data } of client.paginate.iterator<Item>(below(`GET ${path}`), query)) items.push(...data);
      } catch (error) {
        failure(`GET ${path}`)(error);
      }
      return items;
    },
  };
}
