// A copy of the repository outside the checkout, for running a tree that is in no folder. It is a shared clone and
// not a worktree, so nothing is left in the user's repository if lh is killed.
import { existsSync, mkdirSync, mkdtempSync, realpathSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, dirname, join } from "node:path";
import type { Config } from "../core/config-schema.js";
import { writeAtomic } from "../core/files.js";
import { digest } from "../core/hash.js";
import { tryLock } from "../core/lock.js";
import { readCached, writeRecord } from "../core/records.js";
import { git } from "../git/git.js";
import { dependencyStamp, prepareCheckout } from "../git/prepare.js";
import { commitTree, OWN_IDENTITY } from "../git/refs.js";
import { openRepo, type Repo } from "../git/repo.js";

export interface Bench {
  repo: Repo;
  /** The checkout whose installed packages a scratch copy may use. */
  dir: string;
  /** The history that a scratch copy stands on. */
  base: string;
  lanes: Config["lanes"];
  /** Trust nothing that an earlier command left. */
  force: boolean;
  /** Only the user's own code will run, so it need not be contained. */
  trusted?: boolean;
  /** The slot and ports of the lane that is being judged. */
  variables?: NodeJS.ProcessEnv;
}

/** The one copy that is kept for next time, since filling it costs far more than changing it. */
interface Kept {
  dir: string;
  madeAt: number;
  /** Which packages it holds. */
  packages: string;
}

/** Systems clear old temporary files one by one, and half a copy must never be run. */
const LIFETIME_MS = 12 * 60 * 60_000;
const PLAIN_INDEX = [
  "checkout.workers=0",
  "core.sparseCheckout=false",
  "index.sparse=false",
  "core.splitIndex=false",
  "core.fsmonitor=false",
];
const PREFIX = "lh-tree-";

function clone({ repo, dir: from }: Bench): string {
  const dir = join(realpathSync.native(mkdtempSync(join(tmpdir(), PREFIX))), basename(repo.main));
  mkdirSync(dir);
  git(dir, ["clone", "--quiet", "--template=", "--shared", "--no-checkout", from, "."]);
  // Cloning a shallow repository ignores --shared, and copies only what its branches reach.
  writeAtomic(join(dir, ".git", "objects", "info", "alternates"), `${join(dirname(repo.state), "objects")}\n`);
  return dir;
}

function remove(dir: string): void {
  if (basename(dirname(dir)).startsWith(PREFIX)) rmSync(dirname(dir), { recursive: true, force: true, maxRetries: 3 });
}

/** Returns which packages the copy now holds. */
async function fill(bench: Bench, dir: string, tree: string, earlier: Kept | undefined): Promise<string> {
  const commit = commitTree(dir, tree, [bench.base], "The tree under test", OWN_IDENTITY);
  // The user's repository writes the files, since only it knows its line ends, its filters and where missing blobs are.
  const env = { GIT_DIR: openRepo(bench.dir).gitDir, GIT_WORK_TREE: dir, GIT_INDEX_FILE: join(dir, ".git", "index") };
  git(
    dir,
    [
      ...PLAIN_INDEX.flatMap((setting) => ["-c", setting]),
      "read-tree",
      "--reset",
      "-u",
      "--no-recurse-submodules",
      tree,
    ],
    { env },
  );
  git(dir, ["update-ref", "--no-deref", "HEAD", commit]);
  const installed = statSync(join(bench.dir, "node_modules"), { throwIfNoEntry: false })?.mtimeMs;
  const packages = digest(bench.dir, installed, dependencyStamp(bench.dir), dependencyStamp(dir));
  const hasPackages = earlier?.packages === packages;
  if (earlier) git(dir, ["clean", "--quiet", "-ffdx", ...(hasPackages ? ["--exclude=node_modules"] : [])]);
  await prepareCheckout(dir, bench.dir, bench.lanes, { forComparison: true, hasPackages });
  return packages;
}

function keptPath(repo: Repo): string {
  return join(repo.state, "cache", "scratch.json");
}

export function dropScratch(repo: Repo): void {
  const kept = readCached<Kept>(keptPath(repo), ["dir"]);
  if (kept) remove(kept.dir);
}

export async function inScratch<T>(bench: Bench, tree: string, work: (dir: string) => Promise<T>): Promise<T> {
  const path = keptPath(bench.repo);
  // Whoever finds the kept copy in use makes one of their own.
  const release = bench.force || bench.trusted ? undefined : tryLock(bench.repo.state, "scratch");
  const found = release && readCached<Kept>(path, ["dir"]);
  const earlier =
    found && found.packages !== "" && Date.now() - found.madeAt < LIFETIME_MS && existsSync(found.dir)
      ? found
      : undefined;
  if (found && !earlier) remove(found.dir);
  let dir: string | undefined;
  try {
    dir = earlier?.dir ?? clone(bench);
    const kept: Kept = { dir, madeAt: earlier?.madeAt ?? Date.now(), packages: "" };
    // Marked unfit while in use, so that a copy in which lh was killed is thrown away.
    if (release) writeRecord(path, kept);
    const packages = await fill(bench, dir, tree, earlier);
    const result = await work(dir);
    if (release) writeRecord(path, { ...kept, packages });
    return result;
  } finally {
    if (release) release();
    else if (dir) remove(dir);
  }
}
