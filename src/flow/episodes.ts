// What lh itself remembers: a failure that came back, and work that had to be handed to a person.
import { readBytes } from "../core/files.js";
import { factsOf } from "../core/ledger.js";
import { appendLines } from "../core/records.js";
import { maskSecrets } from "../core/secrets.js";
import { lines, oneLine } from "../core/text.js";
import type { Repo } from "../git/repo.js";
import { type Attempt, type Lane, laneFacts, laneKey, recordLaneFact } from "../lanes/store.js";
import { digestFile } from "../memory/cited.js";
import { idOf, makeNote } from "../memory/draft.js";
import { teamLog } from "../memory/places.js";
import { type Run, recordRunFact, runFacts } from "./runs.js";

/** A lane, or a fast-track run's work in the checkout. */
type Worked = Lane | Run;

const isLane = (worked: Worked): worked is Lane => "dependsOn" in worked;

function attemptsAt(repo: Repo, worked: Worked): Attempt[] {
  return isLane(worked) ? factsOf(laneFacts(repo, worked), "attempt") : factsOf(runFacts(repo, worked), "attempt");
}

function writeEpisode(repo: Repo, worked: Worked, attempt: Attempt | undefined, escalation?: string): void {
  const [work, task, dir] = isLane(worked)
    ? [laneKey(worked), worked.title, worked.path]
    : [worked.id, worked.objective, worked.checkout];
  const idFor = (kind: string): string => idOf(kind, work, worked.base, attempt?.signature);
  const id = idFor(escalation ? "escalated" : "repeated");
  const log = readBytes(teamLog(repo, "written"));
  if (log?.includes(id)) return;

  // The note travels, and this machine's paths mean nothing elsewhere.
  const words = (attempt?.summary ?? "")
    .replaceAll(dir, ".")
    .replaceAll(worked.checkout, ".")
    .split("\n")
    .filter((line) => !/^(?:log: |note: |\w+: \d+ findings?$|and \d+ more: )/.test(line));
  const { command, files = [] } = attempt ?? {};
  const body = lines(
    `${escalation ? `Escalated (${escalation})` : "Failed twice"} in: ${oneLine(task)}`,
    command && `$ ${oneLine(command)}`,
    words,
  );
  const note = makeNote(id, {
    shard: "failures",
    title: maskSecrets(oneLine(words[0]?.replace(/^- /, "") || `${task}: ${escalation}`, 160)),
    body: maskSecrets(body),
    tags: files.length === 0 && command ? [maskSecrets(oneLine(command, 80))] : [],
    files: Object.fromEntries(files.map((path) => [path, digestFile(dir, path)])),
    // One failure is one episode, however far it went.
    supersedes: escalation && log?.includes(idFor("repeated")) ? idFor("repeated") : undefined,
    by: "lh",
    work,
  });
  appendLines(teamLog(repo, "written"), [JSON.stringify(note)]);
}

function remember(...episode: Parameters<typeof writeEpisode>): void {
  try {
    writeEpisode(...episode);
  } catch {
    // Memory is never in the way of the work.
  }
}

export function recordAttempt(repo: Repo, worked: Worked, attempt: Attempt): void {
  const isRepeat = attemptsAt(repo, worked).some(({ signature }) => signature === attempt.signature);
  if (isLane(worked)) recordLaneFact(repo, worked, attempt);
  else recordRunFact(repo, worked, attempt);
  if (isRepeat) remember(repo, worked, attempt);
}

export function rememberEscalation(repo: Repo, worked: Worked, why: string): void {
  remember(repo, worked, attemptsAt(repo, worked).at(-1), why);
}
