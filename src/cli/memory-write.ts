// The `lh memory` commands that write one record.
import { lines, oneLine } from "../core/text.js";
import { refuseInWorker } from "../flow/person.js";
import type { Repo } from "../git/repo.js";
import { workerRole } from "../hosts/detect.js";
import { ABSENT, citeFiles } from "../memory/cited.js";
import { LIMITS } from "../memory/record.js";
import type { Shard } from "../memory/shard-names.js";
import { forgetNote, promoteNote, putNote } from "../memory/write.js";
import type { Output } from "./context.js";
import { openVisibleMemory, withStanding } from "./memory-read.js";
import { pipedText } from "./stdin.js";

interface PutFlags {
  shard: Shard;
  title: string;
  body?: string;
  tags?: string[];
  files?: string[];
  pin?: boolean;
  personal?: boolean;
  supersedes?: string;
  sources?: string[];
}

const MOST_SIMILAR = 3;

export async function put(repo: Repo, flags: PutFlags): Promise<Output> {
  const { shard, title, tags, pin: pinned, personal, supersedes, sources } = flags;
  if (pinned || personal || supersedes !== undefined) refuseInWorker("pin, replace or keep a personal note");
  const body = flags.body === undefined || flags.body === "-" ? await pipedText(LIMITS.body) : flags.body;
  const files = flags.files && citeFiles(repo, process.cwd(), flags.files);
  const memory = await openVisibleMemory(repo);
  const draft = { shard, title, body, tags, files, pinned, supersedes, sources, by: workerRole() };
  const { note, store, replaced, similar } = await putNote(repo, memory, draft, personal ? "personal" : "team");
  const alike = similar.slice(0, MOST_SIMILAR).map((card) => ({ id: card.id, title: card.read().title }));
  const missing = Object.keys(files ?? {}).filter((path) => files?.[path] === ABSENT);
  const output = {
    data: { id: note.id, store, similar: alike },
    text: `Kept ${store} note ${note.id}${replaced ? `, in place of "${oneLine(replaced.title)}"` : ""}`,
    warnings: [
      ...missing.map((path) => `warning: there is no file ${oneLine(path)}`),
      ...alike.map(
        ({ id, title }) =>
          `warning: near-duplicate of "${oneLine(title, 100)}". If that can go, run lh memory forget ${id}`,
      ),
    ],
  };
  return withStanding(repo, memory, output, store === "team" ? 1 : 0);
}

export async function forget(repo: Repo, { id }: { id: string }): Promise<Output> {
  refuseInWorker("forget a note");
  const card = await forgetNote(repo, await openVisibleMemory(repo), id);
  const { supersedes } = card.read();
  return {
    data: { id: card.id, store: card.store },
    text: lines(
      `Note ${card.id} is hidden, not erased. Its text stays in ${card.source.path}, and with any model that has read it.`,
      supersedes && `What it corrected stays hidden. To read that and put it again, run lh memory get ${supersedes}`,
      card.store === "team" &&
        "If it was synced or exported, the remote, other clones and git's history keep it too. They hide it after lh memory sync or export.",
      "If it held a secret, change that secret.",
    ),
  };
}

export async function promote(repo: Repo, { id }: { id: string }): Promise<Output> {
  refuseInWorker("promote a note");
  const memory = await openVisibleMemory(repo);
  const note = await promoteNote(repo, memory, id);
  const text = `Copied ${note.supersedes} to the team's store, as ${note.id}`;
  return withStanding(repo, memory, { data: { id: note.id, from: note.supersedes }, text }, 1);
}
