// A lane's own worktree, from ready to removed.
import { cpSync, existsSync } from "node:fs";
import { join } from "node:path";
import { parseConfig } from "../core/config.js";
import { readText } from "../core/files.js";
import { randomHex } from "../core/hash.js";
import { lastFact } from "../core/ledger.js";
import { withLock } from "../core/lock.js";
import { lines } from "../core/text.js";
import { git } from "../git/git.js";
import { dependencyStamp, installDependencies, listedFiles, prepareCheckout } from "../git/prepare.js";
import { ask, commitTree, findCommit, headCommit, isAncestor, treeOf } from "../git/refs.js";
import { openRepo, type Repo } from "../git/repo.js";
import { withTrailers } from "../git/trailers.js";
import { snapshot } from "../git/trees.js";
import { findUnseen, ignoredBaseline } from "../git/unseen.js";
import { ensureWorktree, isWholeWorktree, removeWorktree } from "../git/worktrees.js";
import { keepNested, nestedWork } from "./nested.js";
import { laneVariables } from "./slots.js";
import { type Lane, laneFacts, laneKey, recordLaneFact } from "./store.js";

/** Also finishes a creation that was cut short, and installs again when the lockfile has changed. */
export async function makeReady(repo: Repo, lane: Lane): Promise<void> {
  const ready = lastFact(laneFacts(repo, lane), "ready");
  if (
    ready &&
    existsSync(lane.path) &&
    (lane.branch === undefined || ready.dependencies === dependencyStamp(lane.path))
  )
    return;
  await withLock(repo.state, `ready-${laneKey(lane)}`, () => prepare(repo, lane));
}

async function prepare(repo: Repo, lane: Lane): Promise<void> {
  const ready = lastFact(laneFacts(repo, lane), "ready");
  const fresh = ready === undefined || !existsSync(lane.path);
  if (lane.branch !== undefined) {
    const lanes = { ...parseConfig(lane.config).lanes, variables: laneVariables(lane) };
    if (fresh) {
      await ensureWorktree(repo, lane.path, lane.branch, lane.base);
      await prepareCheckout(lane.path, lane.checkout, lanes);
    } else if (ready.dependencies === dependencyStamp(lane.path)) return;
    else await installDependencies(lane.path, lanes);
  } else if (!fresh) return;
  // Installing again must not pass off what the agent has written since as part of the set-up.
  const ignored = fresh ? ignoredBaseline(repo, lane.path) : ready.ignored;
  recordLaneFact(repo, lane, { type: "ready", dependencies: dependencyStamp(lane.path), ignored });
}

/** The commit that the lane forked from or, once its target has been brought in, that one. */
export function currentBase(lane: Lane): string {
  const target = lane.branch && lane.target && findCommit(lane.path, `refs/heads/${lane.target}`);
  if (!target || target === lane.base) return lane.base;
  const incoming = findCommit(lane.path, "MERGE_HEAD");
  const shared = ask(lane.path, ["merge-base", target, "HEAD", ...(incoming ? [incoming] : [])]);
  return shared === undefined || isAncestor(lane.path, shared, lane.base) ? lane.base : shared;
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
  const reflog = readText(join(openRepo(lane.path).gitDir, "logs", "HEAD")) ?? "";
  const last = reflog.match(/(?<=^\w+ )(?!0+ )\w+/gm)?.at(-1);
  git(repo.main, ["update-ref", `refs/heads/${lane.branch}`, last ?? lane.base]);
}

/** What dropping the lane would lose. */
export function holdsWork(repo: Repo, lane: Lane): { unsaved?: string } | undefined {
  const unsaved = unsavedWork(repo, lane, existsSync(lane.path) ? currentBase(lane) : lane.base);
  return unsaved || (isPresent(lane) && nestedWork(lane, "HEAD").length > 0) ? { unsaved } : undefined;
}

export interface Salvage {
  /** The branch that holds work which was not merged. */
  saved?: string;
  /** The folder to which ignored files and nested repositories were copied. They may be secrets, so they go on no branch. */
  kept?: string;
}

const BUILD_OUTPUT = /^(?:dist|build|out|\.next)\/$/;

/** What no commit can hold. `tree` is the lane as it stands. */
function keepApart(repo: Repo, lane: Lane, tree: string): string | undefined {
  const baseline = lastFact(laneFacts(repo, lane), "ready")?.ignored ?? { paths: [], excludes: [] };
  if (!isPresent(lane)) return undefined;
  const made = findUnseen(lane.path, baseline).filter(
    ({ path, content }) => content === undefined && !BUILD_OUTPUT.test(path),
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
      : { saved: unsaved && saveOnBranch(repo, lane, unsaved), kept: keepApart(repo, lane, unsaved ?? "HEAD") };
  note?.(salvage);
  if (lane.branch !== undefined) await removeWorktree(repo, lane.path, lane.branch);
  return salvage;
}

export function describeSalvage({ saved, kept }: Salvage): string {
  return lines(
    saved && `Its unmerged work is on branch ${saved}`,
    kept && `Its ignored files and nested repositories are kept in ${kept}`,
  );
}
