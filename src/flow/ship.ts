// Gate, push, draft pull request. A person merges.
import { parseConfig, readConfig } from "../core/config.js";
import { LhError } from "../core/errors.js";
import { lastFact } from "../core/ledger.js";
import { count } from "../core/text.js";
import type { Pull } from "../forge/forge.js";
import { logIn, openForge } from "../forge/open.js";
import { git } from "../git/git.js";
import { runPrePush } from "../git/hooks.js";
import { isAncestor } from "../git/refs.js";
import {
  type Branch,
  fetchCommits,
  fetchDefaultBranch,
  listRemotes,
  pushRefs,
  remoteRefs,
  unreachable,
  usualRemote,
} from "../git/remote.js";
import type { Repo } from "../git/repo.js";
import { requirePerson } from "./person.js";
import { type DescribeCost, describeForReview, proposalTitle, withPart } from "./proposal.js";
import { allRuns, endOf, openRuns, type PlannedRun, type Run, recordRunFact, runFacts, type TaskRun } from "./runs.js";
import { shippable } from "./shippable.js";
import { impliedRun, onlyOne } from "./which.js";

export interface Shipped {
  run: string;
  branch: string;
  commit: string;
  receipt: string;
  /** Null when there was nowhere to push to. */
  remote: string | null;
  pull: { number: number; url: string } | null;
  caveat?: string;
}

function likeliestRun(repo: Repo): Run | undefined {
  const last = allRuns(repo).at(-1);
  return last && endOf(repo, last) ? last : (onlyOne(openRuns(repo).filter(({ kind }) => kind !== "fast")) ?? last);
}

function runToShip(repo: Repo, named: string | undefined): PlannedRun | TaskRun {
  const run = impliedRun(repo, named) ?? likeliestRun(repo);
  if (run === undefined)
    throw new LhError("usage", "There has been no run yet", 'To make a branch, run lh drive "<task>"');
  if (run.kind === "task" && run.ticket !== undefined)
    throw new LhError(
      "usage",
      `Run ${run.id} is ticket ${run.ticket}'s, whose one draft the factory opens`,
      `Run lh factory start ${run.ticket}, or name another run with --run`,
    );
  if (run.kind !== "fast") return run;
  throw new LhError(
    "usage",
    `Run ${run.id} worked in the checkout, so it has no branch`,
    "Commit its changes yourself, or name another run with --run",
  );
}

function fetchBranch({ main }: Repo, remote: string, name: string): Branch | undefined {
  const commit = remoteRefs(main, remote, [`refs/heads/${name}`]).get(`refs/heads/${name}`);
  if (commit === undefined) return undefined;
  fetchCommits(main, remote, [commit]);
  return { name, commit };
}

/** An open pull request's own. Else the default branch, unless the run began further on, in one that the remote has too. */
function baseFor(repo: Repo, remote: string, { base, from }: Run, pull: Pull | undefined): Branch {
  const chosen = pull?.state === "open" && fetchBranch(repo, remote, pull.base);
  if (chosen) return chosen;
  const trunk = fetchDefaultBranch(repo.main, remote);
  if (!from || from.startsWith("lh/") || isAncestor(repo.main, base, trunk.commit)) return trunk;
  const own = fetchBranch(repo, remote, from);
  return own && isAncestor(repo.main, base, own.commit) ? own : trunk;
}

export async function ship(
  repo: Repo,
  named: string | undefined,
  cost: DescribeCost,
  say: (line: string) => void,
): Promise<Shipped> {
  requirePerson(repo);
  const run = runToShip(repo, named);
  const remote = usualRemote(listRemotes(repo.main)) ?? null;
  const config = parseConfig(run.config).factory.forge ?? readConfig(repo.root).factory.forge;
  const login = remote === null ? undefined : logIn(repo.main, remote, config);
  const shipped = await shippable(repo, run);
  const { commit } = shipped;
  const outcome = { run: run.id, branch: run.branch, commit, receipt: shipped.receipt.id, remote, pull: null };
  if (remote === null) return outcome;

  const forge = login && openForge(login, say);
  const shippedAs = lastFact(runFacts(repo, run), "shipped")?.pull;
  const pull = shippedAs === undefined ? undefined : await forge?.pull(shippedAs);
  const base = forge && baseFor(repo, remote, run, pull);
  if (pull?.state === "merged" || (base && isAncestor(repo.main, commit, base.commit)))
    throw new LhError("usage", `Run ${run.id} is already merged`, "To see the other runs, run lh run list");
  await runPrePush(repo, remote, `refs/heads/${run.branch}`, commit);
  const pushed = pushRefs(repo.main, remote, [{ ref: `refs/heads/${run.branch}`, to: commit }]);
  if (pushed.status !== 0) throw unreachable(remote, pushed);
  if (!forge || !base) return outcome;

  const earlier = Number(git(repo.main, ["rev-list", "--count", `${base.commit}..${run.base}`]));
  const caveat =
    earlier > 0
      ? `It brings ${count(earlier, "commit")} from before the run, which the receipt does not judge.`
      : undefined;
  const body = describeForReview(repo, shipped, cost, caveat);
  const proposal = { branch: run.branch, base: base.name, title: proposalTitle(shipped), body };
  const { number, url } = await forge.propose(proposal, (present) => withPart(present, body));
  recordRunFact(repo, run, { type: "shipped", pull: number });
  return { ...outcome, pull: { number, url }, caveat };
}
