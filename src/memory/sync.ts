// The team's notes travel in one notes ref. Each sync adds one blob of new lines, attached to itself, so that it needs
// no commit of the project, and a shallow clone serves as well as a whole one. The local logs are the truth: a ref that
// is lost or overwritten costs nothing.
import { rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { LhError } from "../core/errors.js";
import { withLock } from "../core/lock.js";
import { appendLines } from "../core/records.js";
import { gist, listSome } from "../core/text.js";
import { type GitResult, git } from "../git/git.js";
import { commitTree, findCommit } from "../git/refs.js";
import { FETCH, listRemotes, pushRefs, tryRemote, usualRemote } from "../git/remote.js";
import type { Repo } from "../git/repo.js";
import { blobTexts, listBlobs, withScratchIndex } from "../git/trees.js";
import { secretInRecord } from "./draft.js";
import { teamLog } from "./places.js";
import { type MemoryRecord, readLine } from "./record.js";
import { type Memory, openMemory } from "./store.js";
import { lastSync, noteSync } from "./sync-state.js";

export const NOTES_REF = "refs/notes/lh/memory";
const MOST_ROUNDS = 30;
/** A push that is refused while the remote's ref stands still lost no race. Only a brief lock is worth waiting for. */
const MOST_REFUSALS = 3;

export interface Synced {
  remote: string;
  sent: number;
  received: number;
  faults: string[];
}

type Lines = Map<string, { line: string; record: MemoryRecord }>;

function chooseRemote(repo: Repo, wanted: string | undefined): string {
  const remotes = listRemotes(repo.root);
  const usual = [lastSync(repo)?.remote, usualRemote(remotes)];
  const remote = (wanted === undefined ? usual : [wanted]).find((name) => name && remotes.includes(name));
  if (remote) return remote;
  throw remotes.length === 0
    ? new LhError("usage", "This repository has no remote to sync with", "Add one with git remote add origin <url>")
    : new LhError(
        "usage",
        `${wanted === undefined ? "There are several remotes" : `No remote is called ${wanted}`}: ${listSome(remotes)}`,
        "Say which with --remote <name>",
      );
}

function unreachable(verb: string, remote: string, { stderr }: GitResult): LhError {
  const hint = "Your notes are safe here. Fix that, then run lh memory sync";
  return new LhError("broken", `git could not ${verb} ${remote}: ${gist(stderr)}`, hint);
}

function fetchTip(repo: Repo, remote: string): string | undefined {
  // Only sync writes this ref, under its lock, so a lock on it is a killed one's.
  rmSync(join(dirname(repo.state), `${NOTES_REF}.lock`), { force: true });
  // A pattern, because a remote with no notes yet is no error.
  const refspec = `+${NOTES_REF}*:${NOTES_REF}*`;
  const result = tryRemote(repo.root, [...FETCH, "--prune", "--no-filter", "--refmap=", "--", remote, refspec]);
  if (result.status !== 0 && result.stderr !== "") throw unreachable("fetch from", remote, result);
  return findCommit(repo.root, NOTES_REF);
}

function linesAt(repo: Repo, tip: string | undefined, faults: string[]): Lines {
  const blobs = tip === undefined ? [] : [...listBlobs(repo.root, tip).values()];
  const lines: Lines = new Map();
  for (const [blob, text] of blobs.length === 0 ? [] : blobTexts(repo.root, blobs)) {
    text.split("\n").forEach((line, at) => {
      const record = line.trim() === "" ? undefined : readLine(line);
      if (typeof record === "string") faults.push(`line ${at + 1} of the remote's note ${blob} ${record}`);
      else if (record) lines.set(record.id, { line, record });
    });
  }
  return lines;
}

/** Neither side takes a secret from the other, nor a note that was forgotten before it got there. */
function exchange({ records }: Memory, theirs: Lines, faults: string[]): { incoming: string[]; outgoing: string[] } {
  const ours = [...records.values()]
    .filter((card) => card.is("forget") || !theirs.has(card.id))
    .map((card) => ({ line: card.line, record: card.read() as MemoryRecord }));
  const forgotten = new Set(
    [...ours, ...theirs.values()].flatMap(({ record }) => (record.type === "forget" ? record.target : [])),
  );
  const travels = ({ record }: { record: MemoryRecord }): boolean => {
    if (forgotten.has(record.id)) return false;
    const secret = secretInRecord(record);
    if (secret) faults.push(`note ${record.id} seems to hold a secret (${secret})`);
    return !secret;
  };
  const linesOf = (list: typeof ours): string[] => list.filter(travels).map(({ line }) => line);
  return {
    incoming: linesOf([...theirs.values()].filter(({ record }) => !records.has(record.id))),
    outgoing: linesOf(ours.filter(({ record }) => !theirs.has(record.id))),
  };
}

function commitLines({ root }: Repo, tip: string | undefined, lines: readonly string[]): string {
  const blob = git(root, ["hash-object", "-w", "--stdin"], { input: `${lines.join("\n")}\n` });
  const tree = withScratchIndex((env) => {
    if (tip) git(root, ["read-tree", tip], { env });
    const entry = `100644,${blob},${blob.slice(0, 2)}/${blob.slice(2)}`;
    git(root, ["update-index", "--add", "--cacheinfo", entry], { env });
    return git(root, ["write-tree"], { env });
  });
  return commitTree(root, tree, tip ? [tip] : [], "Add notes to lh memory");
}

export async function syncMemory(repo: Repo, wanted: string | undefined): Promise<Synced> {
  const remote = chooseRemote(repo, wanted);
  return withLock(repo.state, "memory-sync", async () => {
    let received = 0;
    const refusedAt: (string | undefined)[] = [];
    for (;;) {
      const tip = fetchTip(repo, remote);
      const memory = await openMemory(repo, { personal: false, shards: false });
      const faults = [...memory.faults];
      const { incoming, outgoing } = exchange(memory, linesAt(repo, tip, faults), faults);
      if (incoming.length > 0) appendLines(teamLog(repo, "received"), incoming, { flush: true });
      received += incoming.length;

      const commit = outgoing.length === 0 ? undefined : commitLines(repo, tip, outgoing);
      const pushed = commit && pushRefs(repo.root, remote, [{ ref: NOTES_REF, to: commit }]);
      if (!pushed || pushed.status === 0) {
        if (commit) git(repo.root, ["update-ref", NOTES_REF, commit]);
        noteSync(repo, { remote, through: memory.written });
        return { remote, sent: outgoing.length, received, faults };
      }
      refusedAt.push(tip);
      if (refusedAt.length === MOST_ROUNDS || refusedAt.filter((at) => at === tip).length === MOST_REFUSALS)
        throw unreachable("push to", remote, pushed);
      await sleep(Math.random() * 100 * refusedAt.length);
    }
  });
}
