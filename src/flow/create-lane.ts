import { existsSync } from "node:fs";
import { join } from "node:path";
import { LhError } from "../core/errors.js";
import { listFolder } from "../core/files.js";
import { compileGlobs } from "../core/globs.js";
import { lastFact } from "../core/ledger.js";
import { withLock } from "../core/lock.js";
import { maskSecrets } from "../core/secrets.js";
import { oneLine } from "../core/text.js";
import { git } from "../git/git.js";
import { ask, commitOf, currentBranch, findCommit } from "../git/refs.js";
import type { Repo } from "../git/repo.js";
import { lanesFolder } from "../lanes/folder.js";
import { leasedKeys, listLeases, writeLease } from "../lanes/leases.js";
import { sharedPath } from "../lanes/overlap.js";
import { freeSlot } from "../lanes/slots.js";
import { LANE_ID, type Lane, laneFacts, laneKey, laneStatus, listLanes, readLane, saveLane } from "../lanes/store.js";
import { makeReady } from "../lanes/worktree.js";
import { snapshotCommit } from "./checkout-base.js";
import { adoptPapers, assertApproved, type Papers, readPapers } from "./papers.js";
import { assertOpen, openRuns, type PlannedRun, type Run, TASK_LANE, type TaskRun } from "./runs.js";
import { configAt, scopeIn } from "./start-run.js";
import { flags } from "./steps.js";
import { strategyOf } from "./strategy.js";
import { impliedRun, onlyOne } from "./which.js";
import { assignmentOf, laneScopes } from "./work.js";

export interface LaneRequest {
  id: string;
  run?: string;
  title?: string;
  kind?: "read" | "write";
  scope?: string[];
  dependsOn?: string[];
  base?: string;
}

type Outline = Pick<Lane, "id" | "run" | "title" | "kind" | "scope" | "dependsOn" | "fromPlan">;

/** Tells the hook what the lane may write now. */
export function leaseLane(repo: Repo, lane: Lane, papers?: Papers): void {
  const assignment = assignmentOf(repo, lane, papers);
  writeLease(
    repo,
    assignment.lane,
    laneScopes(assignment).map(({ globs, also }) => compileGlobs([...globs, ...also])),
  );
}

function owningRun(repo: Repo, { id, run: runId }: LaneRequest): PlannedRun | TaskRun | undefined {
  const takesIt = (run: Run): run is PlannedRun | TaskRun =>
    run.kind === "planned" || (run.kind === "task" && id === TASK_LANE);
  const run = impliedRun(repo, runId) ?? onlyOne(openRuns(repo).filter(takesIt));
  if (run && takesIt(run)) return run;
  if (runId === undefined) return undefined;
  throw new LhError(
    "usage",
    `Run ${runId} has no plan, so it takes no more lanes`,
    "Leave out --run for a lane of its own",
  );
}

async function outline(repo: Repo, request: LaneRequest, run: PlannedRun | TaskRun | undefined): Promise<Outline> {
  const { id, title = id, kind = "write", scope = [], dependsOn = [] } = request;
  const asked = { id, run: run?.id, title: maskSecrets(title), kind, scope, dependsOn, fromPlan: false };
  if (run === undefined) return asked;
  assertOpen(repo, run);
  if (request.base !== undefined)
    throw new LhError("usage", `A lane of run ${run.id} forks from that run's branch`, "Leave out --base");
  if (run.kind === "task")
    return { ...asked, title: oneLine(run.objective.split("\n")[0] ?? "", 72), scope: run.scope };

  const papers = readPapers(repo, run);
  const planned = papers.lanes?.find((lane) => lane.id === id);
  // Reading harms nothing, and a spec is better for it.
  if ((planned ?? asked).kind === "write") {
    assertApproved(repo, run, papers);
    await adoptPapers(repo, run);
  }
  if (planned === undefined) return asked;
  return {
    ...asked,
    title: planned.title || id,
    kind: planned.kind,
    scope: planned.scope,
    dependsOn: planned.dependsOn,
    fromPlan: true,
  };
}

function assertDue(repo: Repo, { id, run, dependsOn }: Outline): void {
  const waiting = dependsOn.filter(
    (other) => !LANE_ID.test(other) || laneStatus(laneFacts(repo, { id: other, run })) !== "merged",
  );
  const unknown = run === undefined && waiting.find((other) => !LANE_ID.test(other) || !readLane(repo, other));
  if (unknown) throw new LhError("usage", `No lane is called ${unknown}`, "To see them, run lh lane list");
  if (waiting.length > 0)
    throw new LhError("refused", `Lane ${id} waits for ${waiting.join(", ")}`, "Create it once they have merged");
}

export function assertRoom(repo: Repo, lane: Lane): void {
  if (lane.kind === "read") return;
  // A lane's branch outlasts its folder, so a folder with no such branch is somebody else's.
  if (lane.branch && listFolder(lane.path).length > 0 && !findCommit(repo.main, `refs/heads/${lane.branch}`))
    throw new LhError("usage", `${lane.path} is in the way`, "Move that folder, or choose another --id");
  // A damaged lease is read from its lane, and one whose lane has gone holds nothing.
  const leases = new Map(listLeases(repo).map((lease) => [laneKey(lease), lease]));
  const holders = leasedKeys(repo)
    .flatMap((key) => readLane(repo, key) ?? [])
    .map((held) => leases.get(laneKey(held)) ?? held);
  for (const other of holders.filter(({ kind }) => kind === "write")) {
    const path = other.target === lane.target && sharedPath(lane.scope, other.scope);
    if (!path && other.path !== lane.path) continue;
    const clash = path
      ? `overlaps lane ${other.id}: both scopes take ${path}`
      : `must wait for lane ${other.id}, which is at work in the checkout`;
    throw new LhError(
      "refused",
      `Lane ${lane.id} ${clash}`,
      `To see where that lane stands, run lh lane status ${flags("--id", other.id, other.run)}`,
    );
  }
}

function place(repo: Repo, lane: Outline, run: PlannedRun | TaskRun | undefined, ref: string | undefined): Lane {
  const checkout = run?.checkout ?? repo.root;
  const target = run?.branch ?? (ref && findCommit(checkout, `refs/heads/${ref}`) ? ref : currentBranch(checkout));
  const tip = commitOf(checkout, run ? `refs/heads/${run.branch}` : (ref ?? "HEAD"));
  const settled = { ...lane, checkout, target, base: tip, config: run ? run.config : configAt(checkout, tip) };
  const inCheckout = run?.kind === "planned" && strategyOf(repo) === "checkout";
  if (lane.kind === "read") return { ...settled, path: run?.kind === "planned" && !inCheckout ? run.path : checkout };
  if (inCheckout) {
    const base = snapshotCommit(checkout);
    git(checkout, ["update-ref", `refs/lh/bases/${laneKey(lane)}`, base]);
    return { ...settled, path: checkout, base };
  }
  const branch = `lh/lane/${laneKey(lane)}`;
  if (findCommit(checkout, `refs/heads/${branch}`))
    throw new LhError("usage", `Branch ${branch} already exists`, "Choose another --id, or delete that branch");
  const sharedBase = ref && target && ask(checkout, ["merge-base", tip, `refs/heads/${target}`]);
  const path = join(lanesFolder(repo), laneKey(lane));
  return { ...settled, path, branch, sharedBase, slot: freeSlot(listLeases(repo)) };
}

export async function createLane(repo: Repo, request: LaneRequest): Promise<Lane> {
  if (!LANE_ID.test(request.id))
    throw new LhError(
      "usage",
      `"${oneLine(request.id, 50)}" cannot be a lane's id`,
      "Use up to 40 letters, digits, - and _",
    );
  const scope = scopeIn(repo, request.scope);
  const run = owningRun(repo, request);
  const outlined = await outline(repo, { ...request, scope }, run);

  // The record comes first, so that the next command can finish a creation that was cut short.
  const lane = await withLock(repo.state, "lanes", () => {
    const known = listLanes(repo, run?.id).find(
      (other) => laneKey(other).toLowerCase() === laneKey(outlined).toLowerCase(),
    );
    const ledger = known ? laneFacts(repo, known) : [];
    const status = known && laneStatus(ledger);
    const usable = known && lastFact(ledger, "ready") && existsSync(known.path);
    if (known && status === "open" && !usable) return known;
    if (status === "open" || (status === "merged" && run)) {
      throw new LhError(
        "usage",
        `Lane ${known?.id} already exists`,
        `To see where it stands, run lh lane status ${flags("--id", known?.id, run?.id)}`,
      );
    }
    assertDue(repo, outlined);
    const placed = place(repo, outlined, run, request.base);
    assertRoom(repo, placed);
    saveLane(repo, placed);
    leaseLane(repo, placed);
    return placed;
  });
  leaseLane(repo, lane);
  await makeReady(repo, lane);
  return lane;
}
