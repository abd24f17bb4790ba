// Which commits are a spell's own work. In doubt one is: that can only make the gate stricter.
import { once } from "../core/once.js";
import { tryGit } from "./git.js";
import { listRemotes } from "./remote.js";
import { localMerges, type Spell, writtenIn } from "./spell.js";

export interface Commit {
  id: string;
  parents: string[];
  /** When it was committed, in seconds since 1970. */
  time: number;
  authorName?: string;
  authorEmail?: string;
}

const output = (dir: string, args: readonly string[], input?: string): string =>
  tryGit(dir, args, { input }).stdout.toString();

function mergedIn(spell: Spell): string[] {
  const remotes = once(() => listRemotes(spell.dir));
  return localMerges(spell, remotes).flatMap((range) => output(spell.dir, ["rev-list", range, "--"]).split("\n"));
}

/** Work also comes back from another worktree, or from a forge that has rebased it. */
function byUserSince({ dir, since }: Spell, commits: readonly Commit[]): string[] {
  const [, name, email] = /^(.*) <(.*)>/.exec(output(dir, ["var", "GIT_AUTHOR_IDENT"])) ?? [];
  const second = Math.floor(Date.parse(since) / 1000);
  return commits.flatMap(({ id, time, authorName, authorEmail }) =>
    time >= second && (authorName === name || authorEmail === email) ? id : [],
  );
}

/** For each commit but a merge, the files as it leaves them. */
function resultsOf(dir: string, ids: readonly string[]): [id: string, files: string[]][] {
  const diffs = output(dir, ["diff-tree", "--stdin", "-r", "--no-renames"], `${ids.join("\n")}\n`).split(/^(?=\w)/m);
  return diffs.map((diff) => [diff.slice(0, diff.indexOf("\n")), diff.match(/\w+ \w\t.*/g) ?? []]);
}

/** Those that carry some of what was written, as a forge's squash does under whatever name. */
function copiesOf(dir: string, written: readonly string[], commits: readonly Commit[]): string[] {
  if (written.length === 0) return [];
  const own = new Set(resultsOf(dir, written).flatMap(([, files]) => files));
  const ids = commits.map(({ id }) => id);
  return resultsOf(dir, ids).flatMap(([id, files]) => (files.some((file) => own.has(file)) ? id : []));
}

export function ownAmong(spell: Spell, commits: readonly Commit[]): Set<string> {
  if (commits.length === 0) return new Set();
  const written = writtenIn(spell);
  const own = new Set([
    ...written,
    ...mergedIn(spell),
    ...byUserSince(spell, commits),
    ...copiesOf(spell.dir, written, commits),
  ]);
  return new Set(commits.flatMap(({ id }) => (own.has(id) ? id : [])));
}
