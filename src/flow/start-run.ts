import { join } from "node:path";
import { parseConfig, readConfigText } from "../core/config.js";
import type { TighterLimits } from "../core/config-schema.js";
import { LhError } from "../core/errors.js";
import { fromTop } from "../core/files.js";
import { globFault } from "../core/globs.js";
import { randomHex } from "../core/hash.js";
import { withLock } from "../core/lock.js";
import { CONFIG_PATH } from "../core/paths.js";
import { maskSecrets } from "../core/secrets.js";
import { tightest } from "../core/shared-policy.js";
import { git } from "../git/git.js";
import { markOfHead } from "../git/reflog.js";
import { currentBranch, headCommit } from "../git/refs.js";
import type { Repo } from "../git/repo.js";
import { sharedPolicy } from "../git/shared-policy.js";
import { treeReader } from "../git/trees.js";
import { ignoredBaseline } from "../git/unseen.js";
import { ensureWorktree } from "../git/worktrees.js";
import { lanesFolder } from "../lanes/folder.js";
import { isClosed } from "./chats.js";
import { snapshotCommit, startAfterGivingUp } from "./checkout-base.js";
import { describeEnding, endRun } from "./end-run.js";
import { specFolder } from "./papers.js";
import {
  type FastRun,
  fastRunsHere,
  hasSession,
  joinRun,
  openRuns,
  type PlannedRun,
  type Run,
  type RunBasics,
  saveRun,
  sessionsOf,
  type TaskRun,
} from "./runs.js";

export interface RunRequest {
  objective: string;
  fixes?: string[];
  scope?: string[];
  session?: string;
  /** For a run that is to be found again, starts elsewhere than at HEAD, or has less to spend. */
  id?: string;
  base?: string;
  limits?: TighterLimits;
  ticket?: number;
}

const LONGEST_OBJECTIVE = 100_000;

/** The config at a commit or, if it has none, the one that the person has not committed yet. */
export function configAt(checkout: string, commit: string, limits?: TighterLimits): string | undefined {
  const working = readConfigText(checkout);
  parseConfig(working);
  const committed = treeReader(checkout, commit)(CONFIG_PATH);
  const config = parseConfig(committed ?? working, commit);
  const shared = config.extends === undefined ? undefined : sharedPolicy(checkout, config.extends);
  // The gate reads a committed config from the commit, so this copy may differ from it.
  if (committed === undefined || (limits ?? shared?.limits) === undefined) return committed ?? working;
  return JSON.stringify({ ...config, limits: tightest(config.limits, shared?.limits, limits) });
}

export function scopeIn(repo: Repo, typed: readonly string[] = []): string[] {
  const globs = typed.map((glob) => fromTop(repo.root, glob));
  const fault = globs.map(globFault).find(Boolean);
  if (fault)
    throw new LhError("usage", `Bad --scope: ${fault}`, 'Give globs from the top of the repository, such as "src/**"');
  return globs;
}

function basics(
  repo: Repo,
  { objective: given, fixes = [], scope, id: chosen, limits }: RunRequest,
  base: string,
  name = given,
): RunBasics {
  if (given.trim() === "" || given.length > LONGEST_OBJECTIVE) {
    throw new LhError(
      "usage",
      "The objective must have between 1 and 100,000 characters",
      "Say in a sentence what is to be done",
    );
  }
  if (fixes.some((test) => test.trim() === ""))
    throw new LhError("usage", "--fixes is empty", "Give the name of the failing test");
  const words = maskSecrets(name)
    .toLowerCase()
    .match(/[a-z0-9]+/g) ?? ["run"];
  const id = chosen ?? `${words.slice(0, 3).join("-").slice(0, 20).replace(/-$/, "")}-${randomHex(3)}`;
  const config = configAt(repo.root, base, limits);
  return {
    id,
    objective: maskSecrets(given.trim()),
    startedAt: new Date().toISOString(),
    checkout: repo.root,
    base,
    fixes,
    scope: scopeIn(repo, scope),
    config,
  };
}

function open<R extends Run>(repo: Repo, run: R, session: string | undefined): R {
  // The ref also keeps git from collecting a base that is only a snapshot.
  git(repo.root, [
    "update-ref",
    run.kind === "fast" ? `refs/lh/bases/${run.id}` : `refs/heads/${run.branch}`,
    run.base,
  ]);
  saveRun(repo, run);
  joinRun(repo, run, session);
  return run;
}

export function startTaskRun(repo: Repo, request: RunRequest, mustTurnGreen: boolean): TaskRun {
  const run = basics(repo, request, request.base ?? headCommit(repo.root));
  lanesFolder(repo);
  return open(
    repo,
    {
      ...run,
      kind: "task",
      from: currentBranch(repo.root),
      branch: `lh/${run.id}`,
      mustTurnGreen,
      ticket: request.ticket,
    },
    request.session,
  );
}

/** Undefined while somebody else may still be at work on the run. */
function whyOver(repo: Repo, run: Run, session: string | undefined): string | undefined {
  if (hasSession(repo, run, session)) return "The session started another run";
  const sessions = sessionsOf(repo, run);
  return sessions.length > 0 && sessions.every((one) => isClosed(repo, one)) ? "Its session was closed" : undefined;
}

/** In the checkout or, when another run is at work there, in a lane. `before` tells of a run that made way. */
export function startFastRun(repo: Repo, request: RunRequest): Promise<{ run: FastRun | TaskRun; before?: string }> {
  const head = headCommit(repo.root);
  return withLock(repo.state, "runs", async () => {
    const [occupant] = fastRunsHere(repo);
    const summary = occupant && whyOver(repo, occupant, request.session);
    if (occupant && summary === undefined) return { run: startTaskRun(repo, request, false) };
    const before = occupant && describeEnding(repo, occupant, await endRun(repo, occupant, { summary }));
    const { base, since } = startAfterGivingUp(repo, request.session) ?? { base: snapshotCommit(repo.root) };
    const [mark, ignored] = [markOfHead(repo.root), ignoredBaseline(repo, repo.root)];
    const run: FastRun = { ...basics(repo, request, base), kind: "fast", head, mark, since, ignored };
    return { run: open(repo, run, request.session), before };
  });
}

export function openRunOf(repo: Repo, spec: string): PlannedRun | undefined {
  return openRuns(repo).find((run): run is PlannedRun => run.kind === "planned" && run.spec === spec);
}

/** One spec has one open run, opened by whoever comes first. */
export async function openPlannedRun(repo: Repo, spec: string, request: RunRequest): Promise<PlannedRun> {
  specFolder(spec);
  const run = await withLock(repo.state, "runs", () => {
    const known = openRunOf(repo, spec);
    if (known) return known;
    const fresh = basics(repo, request, headCommit(repo.root), spec);
    return open(
      repo,
      {
        ...fresh,
        kind: "planned",
        from: currentBranch(repo.root),
        spec,
        branch: `lh/${fresh.id}`,
        path: join(lanesFolder(repo), fresh.id),
      },
      undefined,
    );
  });
  joinRun(repo, run, request.session);
  await ensureWorktree(repo, run.path, run.branch, run.base);
  return run;
}
