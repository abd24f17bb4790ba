// A person's yes to a patch. It is filed under the patch's content, so it lapses with one changed byte.
import { join } from "node:path";
import { appendRecord, readLog } from "../core/records.js";
import type { Repo } from "../git/repo.js";

export interface PatchApproval {
  holds: string[];
  /** The lane may merge, where the config asks for a person each time. */
  signOff: boolean;
  by: string;
}

function approvalsPath(repo: Repo, patch: string): string {
  return join(repo.state, "approvals", `${patch}.ndjson`);
}

export function approvalsOf(repo: Repo, patch: string): PatchApproval[] {
  return readLog<PatchApproval>(approvalsPath(repo, patch), ["holds"]);
}

export function approvePatch(repo: Repo, patch: string, approval: PatchApproval): void {
  appendRecord(approvalsPath(repo, patch), approval);
}

export function approvedHolds(repo: Repo, patches: readonly string[]): string[] {
  return [...new Set(patches.flatMap((patch) => approvalsOf(repo, patch).flatMap(({ holds }) => holds)))].sort();
}
