// Turns a lane, a run or a plain checkout into the case that the gate judges.
import { readConfigText } from "../core/config.js";
import { lastFact } from "../core/ledger.js";
import { CONFIG_PATH } from "../core/paths.js";
import type { Case, Scope } from "../gate/types.js";
import { ciBase } from "../git/ci-base.js";
import { ciEvent } from "../git/ci-event.js";
import { glance } from "../git/glance.js";
import { MANIFEST_GLOBS } from "../git/packages.js";
import { ask, forkFrom, forkPoint, isAncestor, treeOf } from "../git/refs.js";
import type { Repo } from "../git/repo.js";
import { type Change, changesBetween, patchId, snapshot } from "../git/trees.js";
import { findUnseen, type IgnoredBaseline } from "../git/unseen.js";
import { conflictIn, type Lane, type LaneFact, laneFacts, laneStatus, listLanes } from "../lanes/store.js";
import { currentBase } from "../lanes/worktree.js";
import { approvedHolds } from "./approvals.js";
import { followedBase } from "./followed-base.js";
import { type Papers, readPapers } from "./papers.js";
import { type FastRun, type PlannedRun, type Run, runOf } from "./runs.js";
import type { Criterion } from "./spec.js";
import { holdsOnlyTests } from "./test-lanes.js";

export interface Work {
  dir: string;
  case: Case;
  changes: Change[];
  patch: string;
  run?: Run;
  lane?: Lane;
}

/** A lane as its run sees it now: a plan may have changed since the lane was made. */
export interface Assignment {
  lane: Lane;
  run?: Run;
  papers?: Papers;
  criteria: Criterion[];
}

const SCRIBE_SCOPE = [".agents/**", "**/{adr,adrs,decisions}/*.md"];

export function assignmentOf(repo: Repo, lane: Lane, known?: Papers): Assignment {
  const run = runOf(repo, lane);
  const papers = known ?? (run?.kind === "planned" ? readPapers(repo, run) : undefined);
  const planned = papers?.lanes?.find(({ id }) => id === lane.id);
  const criteria = papers?.spec?.criteria.filter(({ id }) => planned?.criteria.includes(id)) ?? [];
  return {
    lane: planned ? { ...lane, scope: planned.scope, title: planned.title || lane.title } : lane,
    run,
    papers,
    criteria,
  };
}

function scope(label: string, globs: readonly string[] | undefined): Scope[] {
  if (globs === undefined || globs.length === 0) return [];
  // A scope of nothing but exclusions means everywhere else.
  const everywhere = globs.every((glob) => glob.startsWith("!")) ? ["**"] : [];
  return [{ label, globs: [...everywhere, ...globs], also: MANIFEST_GLOBS }];
}

export function laneScopes({ lane, papers }: Assignment): Scope[] {
  if (lane.kind === "read") return [{ label: "a read lane's scope", globs: [], also: [] }];
  return [...scope(`lane ${lane.id}'s scope`, lane.scope), ...scope("the spec's scope", papers?.spec?.scope)];
}

function testCriteria(criteria: readonly Criterion[]): Case["criteria"] {
  return criteria.flatMap(({ id, test }) => (test === undefined ? [] : { id, test }));
}

/** A folder's files, against the commit that they are judged from. */
type Reading = Pick<Case, "base" | "tree" | "unseen"> & Pick<Work, "changes">;

function readFolder(dir: string, base: string, ignored?: IgnoredBaseline, tree = snapshot(dir)): Reading {
  return { base, tree, unseen: findUnseen(dir, ignored), changes: changesBetween(dir, base, tree) };
}

function workIn(
  repo: Repo,
  dir: string,
  reading: Reading,
  particulars: Partial<Case>,
  earlierPatches: readonly string[] = [],
): Work {
  const { base, tree, unseen, changes } = reading;
  const { origin = base, redAt = base, pinnedConfig, deliversTree = false, isBasePartial = false } = particulars;
  const { scopes = [], criteria = [], fixes = [], mustTurnGreen = false, conflicts = [] } = particulars;
  const patch = patchId(changes);
  const holds = approvedHolds(repo, [patch, ...earlierPatches]);
  return {
    dir,
    changes,
    patch,
    case: {
      tree,
      base,
      origin,
      redAt,
      pinnedConfig,
      scopes,
      criteria,
      fixes,
      mustTurnGreen,
      isBasePartial,
      conflicts,
      unseen,
      deliversTree,
      approvedHolds: holds,
    },
  };
}

/** With a `targetMark`, a glance will do: an earlier reading serves while neither that nor the folder has changed. */
export function laneWork(repo: Repo, assignment: Assignment, targetMark?: string): Work {
  const { lane, run, criteria } = assignment;
  const ledger = laneFacts(repo, lane);
  const task = run?.kind === "task" ? run : undefined;
  const ignored = lastFact(ledger, "ready")?.ignored;
  // Nothing else merges into a task's branch, so whatever came from there is the lane's to answer for.
  const read = (): Reading => readFolder(lane.path, task ? lane.base : currentBase(repo, lane), ignored);
  const reading = targetMark
    ? glance(lane.path, [lane.base, targetMark, ignored], read, ({ unseen }) => unseen.length === 0)
    : read();
  const work = workIn(repo, lane.path, reading, {
    origin: run?.base,
    redAt: run && (holdsOnlyTests(lane.scope) ? run.base : lane.base),
    pinnedConfig: lane.config,
    scopes: laneScopes(assignment),
    criteria: testCriteria(criteria),
    fixes: task?.fixes,
    mustTurnGreen: task?.mustTurnGreen,
    conflicts: conflictIn(ledger)?.files,
    deliversTree: lane.branch !== undefined,
  });
  return { ...work, run, lane };
}

export function fastWork(repo: Repo, run: FastRun): Work {
  const { checkout, config, fixes, ignored } = run;
  const { base, isPartial } = followedBase(run);
  const particulars = { pinnedConfig: config, fixes, isBasePartial: isPartial };
  return { ...workIn(repo, checkout, readFolder(checkout, base, ignored), particulars), run };
}

export function mergesOf(repo: Repo, run: Run): Extract<LaneFact, { type: "merging" }>[] {
  const ledgers = listLanes(repo, run.id).map((lane) => laneFacts(repo, lane));
  const merges = ledgers.flatMap((facts) => (laneStatus(facts) === "merged" && lastFact(facts, "merging")) || []);
  return merges.sort((one, other) => one.at.localeCompare(other.at));
}

/** A planned run's whole branch. Only the scribe's files may be newer than the last merge, which a reviewer saw. */
export function branchWork(repo: Repo, run: PlannedRun, { spec }: Papers): Work {
  const merges = mergesOf(repo, run);
  const last = merges.at(-1)?.commit;
  const since = last !== undefined && isAncestor(run.path, last, "HEAD") ? last : run.base;
  const scopes = [
    ...scope("the spec's scope", spec?.scope).map((limit) => ({ ...limit, also: [...limit.also, ...SCRIBE_SCOPE] })),
    { label: "the scribe's scope", globs: SCRIBE_SCOPE, also: [], since },
  ];
  const particulars = {
    pinnedConfig: run.config,
    fixes: run.fixes,
    scopes,
    criteria: testCriteria(spec?.criteria ?? []),
  };
  return {
    ...workIn(
      repo,
      run.path,
      readFolder(run.path, run.base),
      particulars,
      merges.map(({ patch }) => patch),
    ),
    run,
  };
}

function looseBase(root: string, ref: string | undefined, head: string): string {
  if (ref !== undefined) return forkFrom(root, ref, head);
  const event = ciEvent(root);
  return event ? ciBase(root, event) : forkPoint(root);
}

/** A checkout with no run: its files as they stand, or else one commit. */
export function looseWork(repo: Repo, ref: string | undefined, commit?: string): Work {
  const base = looseBase(repo.root, ref, commit ?? "HEAD");
  const tree = commit && treeOf(repo.root, commit);
  // A config that git ignores is in no tree.
  const ignored = ask(repo.root, ["check-ignore", CONFIG_PATH]) !== undefined;
  return workIn(repo, repo.root, readFolder(repo.root, base, undefined, tree), {
    pinnedConfig: ignored ? readConfigText(repo.root) : undefined,
  });
}
