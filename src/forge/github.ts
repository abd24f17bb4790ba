import { stripVTControlCharacters } from "node:util";
import { lines } from "../core/text.js";
import { type Api, unless } from "./api.js";
import type { CiResult, Dialect } from "./forge.js";
import { statusesOf } from "./statuses.js";

interface CheckRun {
  id: number;
  name: string;
  conclusion: string | null;
  app?: { slug?: string } | null;
  output?: { title?: string | null; summary?: string | null; text?: string | null };
}

/** Any other, such as cancelled or action_required, says nothing of the code. */
const CONCLUSIONS: Record<string, CiResult["state"]> = {
  success: "green",
  failure: "red",
  timed_out: "red",
};
const LOG_LINES = 60;

/** An Actions job has its check run's id, and says why it failed only in its log. */
async function endOfLog(api: Api, job: number): Promise<string> {
  const log = await api.request<unknown>(`GET /actions/jobs/${job}/logs`).catch(() => "");
  const all = stripVTControlCharacters(typeof log === "string" ? log : "")
    .replace(/^\S+Z /gm, "")
    .split(/\r?\n/);
  const end = all.findLastIndex((line) => line.startsWith("##[error]")) + 1 || all.length;
  return all.slice(Math.max(0, end - LOG_LINES), end).join("\n");
}

async function checkRunsOf(api: Api, commit: string): Promise<CiResult[]> {
  const runs = await api.list<CheckRun>(`/commits/${commit}/check-runs`);
  // Workflows often skip drafts, and that is not green.
  return runs
    .filter(({ conclusion }) => conclusion !== "skipped" && conclusion !== "neutral")
    .map(({ id, name, conclusion, app, output }) => ({
      name,
      state: CONCLUSIONS[conclusion ?? ""] ?? "pending",
      words: async () =>
        lines(
          output?.title ?? "",
          output?.summary ?? "",
          output?.text ?? "",
          app?.slug === "github-actions" && (await endOfLog(api, id)),
        ),
    }));
}

export const github: Dialect = {
  draft: (title) => ({ title, draft: true }),
  key: ({ name }) => name,
  ci: async (api, commit) => [...(await statusesOf(api, commit)), ...(await checkRunsOf(api, commit))],
  verdictOf: ({ state }) =>
    state === "CHANGES_REQUESTED" ? "changes" : state === "COMMENTED" || state === "PENDING" ? undefined : "other",
  async mayWrite(api, { user }) {
    const route = "GET /collaborators/{login}/permission";
    const reply = user && (await api.request<{ permission: string }>(route, { login: user.login }).catch(unless(404)));
    return reply?.permission === "admin" || reply?.permission === "write";
  },
};
