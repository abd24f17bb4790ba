// From a commit to its run, receipt and approver. Trailers are only claims, so a receipt is held against the commit's tree.
import { LhError } from "../core/errors.js";
import { lines, oneLine } from "../core/text.js";
import { approversOf } from "../flow/approvers.js";
import { endOf, findRun } from "../flow/runs.js";
import { passesOf, readReceipt } from "../gate/receipts.js";
import { headline } from "../gate/summary.js";
import { treeOf } from "../git/refs.js";
import type { Repo } from "../git/repo.js";
import { readTrailers } from "../git/trailers.js";

export interface Provenance {
  commit: string;
  run: string | null;
  objective?: string;
  lane: string | null;
  receipt: string | null;
  verdict?: string;
  /** Whether the receipt names this commit's very files. Null when it is not in this clone. */
  coversCommit: boolean | null;
  approvers: string[];
  session?: string;
}

export function traceCommit(repo: Repo, commit: string): Provenance {
  const trailers = readTrailers(repo.root, commit);
  const [runId, lane] = [trailers.run.at(-1), trailers.lane.at(-1)];
  if (runId === undefined && lane === undefined)
    throw new LhError(
      "usage",
      `lh did not make commit ${commit.slice(0, 12)}`,
      "To list those that it made, run git log --grep ^Lh-",
    );
  const run = runId === undefined ? undefined : findRun(repo, runId);
  const tree = treeOf(repo.root, commit);
  // A commit made before its check, such as the spec's, is answered for by the run's last receipt.
  const id = trailers.receipt.at(-1) ?? passesOf(repo, tree).at(-1)?.id ?? (run && endOf(repo, run)?.receipt);
  const receipt = id === undefined ? undefined : readReceipt(repo, id);
  return {
    commit,
    run: runId ?? null,
    objective: run?.objective,
    lane: lane ?? null,
    receipt: id ?? null,
    verdict: receipt ? headline(receipt) : trailers.verdict.at(-1),
    coversCommit: receipt ? receipt.tree === tree : null,
    approvers: [...new Set([...trailers.approver, ...approversOf(repo, run)])],
    session: trailers.session.at(-1),
  };
}

export function describeProvenance(traced: Provenance): string {
  const { commit, run, objective, lane, receipt, verdict, coversCommit, approvers, session } = traced;
  const covers =
    coversCommit === null
      ? "not in this clone"
      : coversCommit
        ? "for exactly these files"
        : "for other files than these";
  return lines(
    `Commit ${commit.slice(0, 12)}`,
    `Run: ${run ?? "none"}${objective ? `: ${oneLine(objective, 100)}` : ""}`,
    lane !== null && `Lane: ${lane}`,
    `Receipt: ${receipt === null ? "none" : `${receipt}, ${covers}`}${verdict ? `; ${oneLine(verdict)}` : ""}`,
    `Approved by: ${oneLine(approvers.join(", ")) || "nobody was asked"}`,
    session && `Session: ${session}`,
    objective && `For the rest, run lh report ${run}`,
  );
}
