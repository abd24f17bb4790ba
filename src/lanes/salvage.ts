// Closing a lane, and saving first whatever would be lost with it.
import { cpSync, existsSync } from "node:fs";
import { join } from "node:path";
import { parseConfig } from "../core/config.js";
import { readText } from "../core/files.js";
import { randomHex } from "../core/hash.js";
import { lastFact } from "../core/ledger.js";
import { lines } from "../core/text.js";
import { git, gitFields, tryGit } from "../git/git.js";
import { listedFiles } from "../git/prepare.js";
import { movesOfHead } from "../git/reflog.js";
import { commitTree, findCommit, headCommit, isAncestor, treeOf } from "../git/refs.js";
import type { Repo } from "../git/repo.js";
import { withTrailers } from "../git/trailers.js";
import { snapshot, snapshotSettings } from "../git/trees.js";
import { findUnseen, isBuildOutput } from "../git/unseen.js";
import { isWholeWorktree, removeWorktree } from "../git/worktrees.js";
import { keepNested, nestedWork } from "./nested.js";
import { type Lane, laneFacts, laneKey } from "./store.js";
import { currentBase } from "./worktree.js";

/** A commit of the index, if that has a version of some file which is neither committed nor on the disk. */
function onlyStaged({ id, path }: Lane): string[] {
  const entries = gitFields(path, [...snapshotSettings(path), "status", "--porcelain", "-z", "--no-renames", "-uno"]);
  const tree =
    entries.some((entry) => /^[AM][MD] /.test(entry)) && tryGit(path, ["write-tree"]).stdout.toString().trim();
  return tree ? [commitTree(path, tree, ["HEAD"], `What was staged in lane ${id}`)] : [];
}

/** Commits on a detached HEAD that was then left. Only the lane's reflog, which goes with it, leads to them. */
function leftBehind(lane: Lane): string[] {
  const left = movesOfHead(lane.path).flatMap(
    ({ why }) => /^checkout: moving from ([\da-f]{40,}) /.exec(why)?.[1] ?? [],
  );
  return [...new Set(left)].filter(
    (commit) =>
      findCommit(lane.path, commit) &&
      git(lane.path, ["rev-list", "-1", commit, "--not", "HEAD", "--branches", "--tags", "--remotes"]) !== "",
  );
}

function workOutOfSight(lane: Lane): string[] {
  return isPresent(lane) ? [...onlyStaged(lane), ...leftBehind(lane)] : [];
}

/** A commit that holds everything in the lane that `kept` does not, or undefined when nothing would be lost. */
export function unsavedWork(repo: Repo, lane: Lane, kept: string): string | undefined {
  if (lane.branch === undefined) return undefined;
  const tip = findCommit(repo.main, `refs/heads/${lane.branch}`);
  const present = isPresent(lane);
  const head = present ? headCommit(lane.path) : tip;
  if (head === undefined) return undefined;
  const tree = present ? snapshot(lane.path) : treeOf(repo.main, head);
  const tips = [...new Set([head, tip ?? head])];
  if (tree === treeOf(repo.main, head) && tips.every((commit) => isAncestor(repo.main, commit, kept))) return undefined;
  return commitTree(
    repo.main,
    tree,
    tips,
    withTrailers(`Work left in lane ${lane.id}`, { run: lane.run, lane: lane.id }),
  );
}

/** By the folder and never the ledger, which may be damaged. */
function isPresent({ branch, path }: Lane): boolean {
  return branch !== undefined && isWholeWorktree(path);
}

/** A branch that was deleted under its lane leaves git with no HEAD there. Its last commit is in the lane's reflog. */
export function mendBranch(repo: Repo, lane: Lane): void {
  if (!isPresent(lane) || findCommit(repo.main, `refs/heads/${lane.branch}`)) return;
  const moveTo = (commit: string): string => git(repo.main, ["update-ref", `refs/heads/${lane.branch}`, commit]);
  // git shows no log of a HEAD that leads nowhere.
  moveTo(lane.base);
  moveTo(movesOfHead(lane.path).at(-1)?.to ?? lane.base);
}

/** What dropping the lane would lose. */
export function holdsWork(repo: Repo, lane: Lane): { unsaved?: string } | undefined {
  const unsaved = unsavedWork(repo, lane, existsSync(lane.path) ? currentBase(repo, lane) : lane.base);
  const hasMore = (): boolean => isPresent(lane) && nestedWork(lane, "HEAD").length + workOutOfSight(lane).length > 0;
  return unsaved || hasMore() ? { unsaved } : undefined;
}

export interface Salvage {
  /** The branch that holds work which was not merged. */
  saved?: string;
  /** The folder to which ignored files and nested repositories were copied. They may be secrets, so they go on no branch. */
  kept?: string;
  /** The branches of what was only staged, or left on a detached HEAD. */
  others?: string[];
}

/** What no commit can hold. `tree` is the lane as it stands. */
function keepApart(repo: Repo, lane: Lane, tree: string): string | undefined {
  const baseline = lastFact(laneFacts(repo, lane), "ready")?.ignored ?? { paths: [], excludes: [] };
  if (!isPresent(lane)) return undefined;
  const made = findUnseen(lane.path, baseline).filter(
    ({ path, content }) => content === undefined && !isBuildOutput(path),
  );
  const textIn = (root: string, path: string): string | undefined => readText(join(root, path));
  const edited = listedFiles(lane.path, parseConfig(lane.config).lanes.copy).filter(
    (path) => textIn(lane.path, path) !== textIn(lane.checkout, path),
  );
  const [ignored, nested] = [[...made.map(({ path }) => path), ...edited], nestedWork(lane, tree)];
  if (ignored.length + nested.length === 0) return undefined;
  const folder = join(repo.state, "kept", `${laneKey(lane)}-${randomHex(3)}`);
  for (const path of ignored)
    cpSync(join(lane.path, path), join(folder, path), { recursive: true, verbatimSymlinks: true });
  for (const path of nested) keepNested(lane, path, folder);
  return folder;
}

export function saveOnBranch(repo: Repo, lane: Lane, commit: string): string {
  const branch = `lh/saved/${laneKey(lane)}-${commit.slice(0, 7)}`;
  git(repo.main, ["update-ref", `refs/heads/${branch}`, commit]);
  return branch;
}

/** Removes the worktree, having put `unsaved` on a branch of its own. `note` hears of that before anything goes. */
export async function closeWorktree(
  repo: Repo,
  lane: Lane,
  unsaved: string | undefined,
  note?: (salvage: Salvage) => void,
): Promise<Salvage> {
  const salvage =
    lane.branch === undefined
      ? {}
      : {
          saved: unsaved && saveOnBranch(repo, lane, unsaved),
          kept: keepApart(repo, lane, unsaved ?? "HEAD"),
          others: workOutOfSight(lane).map((commit) => saveOnBranch(repo, lane, commit)),
        };
  note?.(salvage);
  if (lane.branch !== undefined) await removeWorktree(repo, lane.path, lane.branch);
  return salvage;
}

export function describeSalvage({ saved, kept, others = [] }: Salvage): string {
  return lines(
    saved && `Its unmerged work is on branch ${saved}`,
    others.map((branch) => `What was only staged there, or left on a detached HEAD, is on branch ${branch}`),
    kept && `Its ignored files and nested repositories are kept in ${kept}`,
  );
}
