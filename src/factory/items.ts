// A ticket's record lives on the remote, as a chain of commits under one ref, so that any machine can go on with it.
import * as v from "valibot";
import { LhError } from "../core/errors.js";
import { parseJson } from "../core/json.js";
import { FORMAT } from "../core/records.js";
import type { Decided } from "../flow/decisions.js";
import { git } from "../git/git.js";
import { OWN_IDENTITY } from "../git/refs.js";
import { fetchCommits, remoteRefs } from "../git/remote.js";
import { blobTexts } from "../git/trees.js";
import { type ItemDecision, type ItemFacts, STATES } from "./decide.js";

/** Where the records are. */
export interface Remote {
  cwd: string;
  name: string;
}

const PREFIX = "refs/lh/tickets/";
const FILE = "item.json";

const itemSchema = v.object({
  ticket: v.number(),
  title: v.string(),
  state: v.picklist(STATES),
  /** The state that the ticket's label and comments were last given. */
  shown: v.optional(v.picklist(STATES)),
  /** Names the run that is under way or comes next, so that a restarted runner finds its own work again. */
  round: v.pipe(v.string(), v.regex(/^[\da-f]+$/)),
  revisions: v.number(),
  lostRunners: v.number(),
  /** The last that the factory pushed. */
  commit: v.optional(v.pipe(v.string(), v.regex(/^[\da-f]+$/))),
  /** What it pushed for a pull request that was then closed, and may therefore replace. */
  discarded: v.optional(v.string()),
  unproposed: v.optional(v.object({ title: v.string(), body: v.string() })),
  pull: v.optional(v.object({ number: v.number(), url: v.string() })),
  /** Why it was escalated, and what the failing command said. */
  why: v.optional(v.string()),
  words: v.optional(v.string()),
  failures: v.array(v.string()),
  lease: v.optional(
    v.object({ holder: v.string(), machine: v.string(), pid: v.number(), at: v.number(), until: v.number() }),
  ),
});

export type Item = v.InferOutput<typeof itemSchema>;

/** The decisions since the commit before: the factory's own, and those of a drive. */
export interface Log {
  factory: { facts: ItemFacts; decisions: ItemDecision }[];
  drive: Decided[];
}

export interface Stored {
  tip: string;
  item: Item;
}

const entrySchema = v.object({
  v: v.literal(FORMAT, "is from a newer lh"),
  item: itemSchema,
  log: v.custom<Log>(Boolean),
});

export const itemRef = (ticket: number): string => PREFIX + ticket;
export const branchOf = (ticket: number): string => `lh/ticket-${ticket}`;

function entriesAt({ cwd }: Remote, commits: readonly string[]): (Stored & { log: Log })[] {
  const texts =
    commits.length === 0
      ? []
      : blobTexts(
          cwd,
          commits.map((commit) => `${commit}:${FILE}`),
        );
  return texts.map(([, text], at) => {
    const { value, faults } = parseJson(entrySchema, text);
    if (value) return { ...value, tip: commits[at] as string };
    const hint = `Upgrade lean-harness. If it is damaged, delete the ref under ${PREFIX} that has it`;
    throw new LhError("broken", `The ticket record ${commits[at]}: ${faults.join("; ")}`, hint);
  });
}

export function readItems(remote: Remote): Stored[] {
  const tips = [...remoteRefs(remote.cwd, remote.name, [`${PREFIX}*`]).values()];
  fetchCommits(remote.cwd, remote.name, tips);
  return entriesAt(remote, tips).sort((one, other) => one.item.ticket - other.item.ticket);
}

/** With the tip of the ticket's branch, as they stood at one moment. */
export function readItem(remote: Remote, ticket: number): { stored?: Stored; branchTip?: string } {
  const names = [itemRef(ticket), `refs/heads/${branchOf(ticket)}`];
  const refs = remoteRefs(remote.cwd, remote.name, names);
  const [tip, branchTip] = names.map((name) => refs.get(name));
  if (tip) fetchCommits(remote.cwd, remote.name, [tip]);
  return { stored: tip ? entriesAt(remote, [tip])[0] : undefined, branchTip };
}

export function readLogs(remote: Remote): Log[] {
  const input = readItems(remote)
    .map(({ tip }) => `${tip}\n`)
    .join("");
  const commits = input ? git(remote.cwd, ["rev-list", "--reverse", "--stdin"], { input }).split("\n") : [];
  return entriesAt(remote, commits).map(({ log }) => log);
}

export function commitItem({ cwd }: Remote, parent: string | undefined, item: Item, log: Log): string {
  const blob = git(cwd, ["hash-object", "-w", "--stdin"], { input: `${JSON.stringify({ v: FORMAT, item, log })}\n` });
  const tree = git(cwd, ["mktree"], { input: `100644 blob ${blob}\t${FILE}\n` });
  const message = `Ticket ${item.ticket}: ${item.state}`;
  return git(cwd, ["commit-tree", "--no-gpg-sign", tree, ...(parent ? ["-p", parent] : []), "-m", message], {
    env: OWN_IDENTITY,
  });
}
