// Reading a worktree takes git six commands. Whether it is still as it was last read takes one.
import { lstatSync, statSync } from "node:fs";
import { join } from "node:path";
import { bestEffort } from "../core/errors.js";
import { readBytes } from "../core/files.js";
import { digest } from "../core/hash.js";
import { readCached, writeRecord } from "../core/records.js";
import { gitFields, runAhead } from "./git.js";
import { openRepo } from "./repo.js";
import { settleIndex, snapshotSettings } from "./trees.js";

const STATUS = ["status", "--porcelain=v2", "-z", "--branch", "--no-ahead-behind", "--no-renames", "-uall"];
const EVERYTHING = ["--ignored=matching", "--ignore-submodules=none"];
/** Past these, hashing here costs more than it saves. */
const MOST_FILES = 200;
const LARGEST_FILE = 1_000_000;

const statusCommand = (dir: string): string[] => [...snapshotSettings(dir), ...STATUS, ...EVERYTHING];

/** Does the slow part of the next glance at each worktree, all at once. */
export function glanceAhead(dirs: readonly string[]): Promise<unknown> {
  return Promise.all(dirs.map((dir) => bestEffort(() => runAhead(dir, statusCommand(dir)))));
}

/** Differs whenever the worktree does. Undefined when it holds what cannot be told cheaply, such as a submodule's edits. */
function fingerprintOf(dir: string, gitDir: string): string | undefined {
  const entries = gitFields(dir, statusCommand(dir));
  const paths = entries.flatMap((entry) => /^(?:\? |1 (?:\S+ ){7})(.*)/s.exec(entry)?.[1] ?? []);
  const stats = paths.slice(0, MOST_FILES).map((path) => bestEffort(() => lstatSync(join(dir, path))));
  const isPlain = stats.every((stat) => !stat || (stat.isFile() && stat.size <= LARGEST_FILE));
  if (!isPlain || paths.length > MOST_FILES || entries.some((entry) => entry.startsWith("u "))) return undefined;
  const { ino, mtimeMs, size } = statSync(join(gitDir, "index"));
  const contents = [...paths.map((path) => join(dir, path)), join(gitDir, "MERGE_HEAD")].map((file) =>
    readBytes(file)?.toString("latin1"),
  );
  return digest(
    entries,
    contents,
    stats.map((stat) => stat?.mode),
    ino,
    mtimeMs,
    size,
  );
}

/** git's status does not look at these. */
function hidesEdits(dir: string): boolean {
  return gitFields(dir, ["ls-files", "-z", "-v"]).some((entry) => !entry.startsWith("H"));
}

/** What `read` last said of the worktree, if neither that nor the `inputs` have changed. For advice, never for proof. */
export function glance<T>(dir: string, inputs: unknown, read: () => T, isLasting: (value: T) => boolean): T {
  const { gitDir, state, root, main } = openRepo(dir);
  if (root === main) return read();
  settleIndex(dir, join(gitDir, "index"));
  const [path, fingerprint] = [join(state, "cache", "glances", `${digest(dir)}.json`), fingerprintOf(dir, gitDir)];
  const [key, kept] = [digest(fingerprint, inputs), readCached<{ key: string; value: T }>(path)];
  if (fingerprint && kept?.key === key) return kept.value;
  const value = read();
  if (fingerprint && isLasting(value) && !hidesEdits(dir) && fingerprintOf(dir, gitDir) === fingerprint)
    bestEffort(() => writeRecord(path, { key, value }));
  return value;
}
