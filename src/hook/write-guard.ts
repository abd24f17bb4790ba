// Early warning only: lh check judges the scope of whatever gets written some other way.
import { matchesCompiled } from "../core/compiled-globs.js";
import { pathWithin, realPath } from "../core/files.js";
import { sessionRuns } from "../flow/runs.js";
import type { Repo } from "../git/repo.js";
import { agentOf, decideTool, type HookPayload, type HookReply, sessionOf } from "../hosts/hook-protocol.js";
import { type Lease, listLeases } from "../lanes/leases.js";
import { bindAgent, laneOfAgent, WRITERS } from "./agents.js";

function outOfScope({ id, kind, scope, scopes, path: folder }: Lease, path: string): string | undefined {
  const file = pathWithin(folder, path) ?? path;
  if (scopes.every((globs) => matchesCompiled(globs)(file))) return undefined;
  if (kind === "read") return `Lane ${id} only reads`;
  return `${file} is outside the scope of lane ${id} (${scope.join(", ")}) or of its spec. If the work needs it, reply blocked and say why`;
}

function objection(repo: Repo, path: string, payload: HookPayload): string | undefined {
  const isIn = (folder: string): boolean => pathWithin(folder, path) !== undefined;
  if (isIn(repo.state)) return "Only lh writes its own records";
  const leases = listLeases(repo);
  if (leases.length === 0) return undefined;

  const holder = leases.find((lease) => lease.branch !== undefined && isIn(lease.path));
  const isWriter = WRITERS.includes(agentOf(payload) ?? "");
  const own = laneOfAgent(repo, payload);
  if (own && isIn(own.path)) return outOfScope(own, path);
  if (own)
    return holder || isIn(repo.main) || isIn(repo.root)
      ? `You work in lane ${own.id}: write only under ${own.path}`
      : undefined;
  if (holder) {
    const fault = outOfScope(holder, path);
    if (isWriter && fault === undefined) bindAgent(repo, payload, holder);
    return fault;
  }
  if (!isWriter || !isIn(repo.root)) return undefined;
  const runs = sessionRuns(repo, sessionOf(payload)).map(({ id }) => id);
  const elsewhere = leases.some(({ run, branch }) => branch !== undefined && runs.includes(run ?? ""));
  return elsewhere ? "That is the user's checkout. Write in the folder that your lane's brief names" : undefined;
}

export function guardWrites(repo: Repo, paths: readonly string[], payload: HookPayload): HookReply {
  const reason = paths.map((path) => objection(repo, realPath(path), payload)).find(Boolean);
  return reason === undefined ? undefined : decideTool("deny", `lh: ${reason}.`);
}
