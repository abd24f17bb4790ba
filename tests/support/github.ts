// A local server with the parts of GitHub's REST API that lh uses, written from GitHub's description of it.
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";

export interface Fault {
  /** Of "METHOD /path". */
  on: RegExp;
  status: number;
  message?: string;
  headers?: () => Record<string, string>;
  /** The request takes effect all the same. */
  lands?: boolean;
}

/** Far below GitHub's 100, so that every list has pages. */
const PAGE = 2;
export const FORGE_TOKEN = randomUUID();

export async function localGitHub(t, repo) {
  repo.git("init", "-q", "--bare", "--initial-branch=main", "../origin.git");
  const origin = repo.at("../origin.git");
  const [issues, labels, faults, requests] = [[], [], [] as Fault[], []];
  const [statuses, checkRuns] = [new Map(), new Map()];
  const issue = (number) => issues[number - 1];
  const pulls = () => issues.filter((one) => one.pull_request);
  const label = (name) => labels.find((one) => one.name.toLowerCase() === name.toLowerCase());
  const add = (fields) =>
    issues[issues.push({ number: issues.length + 1, state: "open", labels: [], comments: [], ...fields }) - 1];
  const newLabel = (name) => label(name) ?? labels[labels.push({ id: labels.length + 1, name }) - 1];
  const refuse = (message) => ({ status: 422, message: "Validation Failed", errors: [{ message }] });

  function openPull({ head, base, title, body, draft = false }) {
    if (!origin.git("branch", "--list", head)) return refuse("head is invalid");
    if (pulls().some((one) => one.state === "open" && one.head.ref === head))
      return refuse("A pull request already exists");
    const html_url = `https://github.invalid/o/r/pull/${issues.length + 1}`;
    const refs = { head: { ref: head, repo: { full_name: "o/r" } }, base: { ref: base } };
    return add({ pull_request: {}, title, body, draft, html_url, merged_at: null, reviews: [], ...refs });
  }

  const routes = {
    "GET /issues": (_, { state, labels: names }) =>
      issues.filter((one) => one.state === state && one.labels.includes(label(names))).reverse(),
    "GET /issues/(\\d+)": ([number]) => issue(number),
    "GET /collaborators/(\\w+)/permission": ([login]) => ({ permission: login === "member" ? "write" : "read" }),
    "GET /labels": () => labels,
    "POST /labels": (_, { name }) => (label(name) ? refuse("already_exists") : newLabel(name)),
    "POST /issues/(\\d+)/labels": ([number], { labels: names }) => {
      issue(number).labels = [...new Set([...issue(number).labels, ...names.map(newLabel)])];
      return issue(number).labels;
    },
    "DELETE /issues/(\\d+)/labels/([^/]+)": ([number, name]) => {
      const at = issue(number).labels.indexOf(label(decodeURIComponent(name)));
      return at >= 0 && issue(number).labels.splice(at, 1);
    },
    "GET /issues/(\\d+)/comments": ([number]) => issue(number).comments,
    "POST /issues/(\\d+)/comments": ([number], { body }) => ({ id: issue(number).comments.push({ body }) }),
    "GET /pulls": (_, { state, head }) => pulls().filter((one) => one.state === state && `o:${one.head.ref}` === head),
    "POST /pulls": (_, fields) => openPull(fields),
    "GET /pulls/(\\d+)": ([number]) => issue(number),
    "PATCH /pulls/(\\d+)": ([number], fields) => Object.assign(issue(number), fields),
    "GET /pulls/(\\d+)/reviews": ([number]) => issue(number).reviews,
    "GET /pulls/(\\d+)/reviews/(\\d+)/comments": ([number, id]) => issue(number).reviews[id - 1].comments,
    "GET /commits/(\\w+)/statuses": ([sha]) => statuses.get(sha) ?? [],
    "GET /commits/(\\w+)/check-runs": ([sha]) => ({ key: "check_runs", list: checkRuns.get(sha) ?? [] }),
    "GET /actions/jobs/(\\d+)/logs": ([id]) => ({ status: 302, location: `/repos/o/r/log-text/${id}` }),
    "GET /log-text/(\\d+)": ([id]) => [...checkRuns.values()].flat().find((run) => run.id === Number(id)).log,
  };

  function paged(found, url: URL, headers) {
    const { key, list = found, ...rest } = Array.isArray(found) ? {} : found;
    if (!Array.isArray(list)) return found;
    const page = Number(url.searchParams.get("page") ?? 1);
    url.searchParams.set("page", String(page + 1));
    if (list.length > page * PAGE) headers.link = `<${url}>; rel="next"`;
    const items = list.slice((page - 1) * PAGE, page * PAGE);
    return key ? { ...rest, total_count: list.length, [key]: items } : items;
  }

  const server = createServer(async (request, response) => {
    const url = new URL(request.url, `http://${request.headers.host}`);
    const route = `${request.method} ${url.pathname.replace("/repos/o/r", "")}`;
    const fields = { ...Object.fromEntries(url.searchParams), ...(await json(request).catch(() => ({}))) };
    const headers = { "content-type": "application/json" };
    const reply = (status: number, body, more = {}) =>
      response.writeHead(status, { ...headers, ...more }).end(JSON.stringify(body));
    requests.push({ route, at: Date.now() });
    if (!request.headers.authorization?.endsWith(` ${FORGE_TOKEN}`)) return reply(401, { message: "Bad credentials" });

    const [fault] = faults.splice(faults.findIndex(({ on }) => on.test(route)) >>> 0, 1);
    const [pattern, handle] = Object.entries(routes).find(([one]) => new RegExp(`^${one}$`).test(route)) ?? [];
    const found = (!fault || fault.lands) && handle?.(new RegExp(pattern).exec(route).slice(1), fields);
    if (fault) return reply(fault.status, { message: fault.message ?? "Server Error" }, fault.headers?.());
    if (typeof found === "string") return response.writeHead(200, { "content-type": "text/plain" }).end(found);
    if (!found) return reply(404, { message: "Not Found" });
    if (found.status) return reply(found.status, found, found.location && { location: found.location });
    return reply(200, request.method === "GET" ? paged(found, url, headers) : found);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close().closeAllConnections());

  const tipOf = (number) => origin.git("rev-parse", issue(number).head.ref);
  return {
    config: { kind: "github", url: `http://127.0.0.1:${server.address().port}`, repo: "o/r" },
    token: FORGE_TOKEN,
    remote: origin.dir,
    gitLogin: {},
    faults,
    requests,
    checkRuns,
    ticket: async (title: string, body: string, names: string[]) =>
      add({ title, body: body || null, labels: names.map(newLabel) }).number,
    labels: async (number) =>
      issue(number)
        .labels.map(({ name }) => name)
        .sort(),
    unlabel: async (number, name) => routes["DELETE /issues/(\\d+)/labels/([^/]+)"]([number, name]),
    comments: async (number) => issue(number).comments.map(({ body }) => body),
    pulls: async () => pulls(),
    edit: async (number, body) => Object.assign(issue(number), { body }),
    close: async (number) => Object.assign(issue(number), { state: "closed" }),
    reopen: async (number) => Object.assign(issue(number), { state: "open" }),
    merge: async (number) => Object.assign(issue(number), { state: "closed", merged_at: new Date().toISOString() }),
    async status(number, context: string, state: string, description = "") {
      const earlier = statuses.get(tipOf(number)) ?? [];
      statuses.set(tipOf(number), [{ id: earlier.length + 1, context, state, description }, ...earlier]);
    },
    async requestChanges(number, body: string, comments: object[], by: "member" | "stranger") {
      const { reviews } = issue(number);
      const author = { user: { login: by } };
      reviews.push({
        id: reviews.length + 1,
        state: "CHANGES_REQUESTED",
        commit_id: tipOf(number),
        body,
        comments,
        ...author,
      });
    },
  };
}
