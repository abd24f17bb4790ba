// Commit statuses, which both forges have.
import type { Api } from "./api.js";
import type { CiResult } from "./forge.js";

interface Status {
  id: number;
  context: string;
  /** Gitea calls it `status`. */
  state?: string;
  status?: string;
  description?: string | null;
  target_url?: string | null;
}

/** Each context's latest. Not the combined status: Gitea gives its first page with no link to the rest. */
export async function statusesOf(api: Api, commit: string): Promise<CiResult[]> {
  const all = (await api.list<Status>(`/commits/${commit}/statuses`)).sort((one, other) => one.id - other.id);
  return [...new Map(all.map((status) => [status.context, status])).values()]
    .filter(({ status }) => status !== "skipped")
    .map(({ context, status, state = status, description, target_url }) => ({
      name: context,
      state: state === "failure" || state === "error" ? "red" : state === "pending" ? "pending" : "green",
      words: async () => [description, target_url].filter(Boolean).join("\n"),
    }));
}
