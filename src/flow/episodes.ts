// What lh itself remembers: a failure that came back, and work that had to be handed to a person.
import { readBytes } from "../core/files.js";
import { factsOf } from "../core/ledger.js";
import { appendLines } from "../core/records.js";
import { maskSecrets } from "../core/secrets.js";
import { lines, listSome, oneLine } from "../core/text.js";
import { readReceipt } from "../gate/receipts.js";
import type { Repo } from "../git/repo.js";
import { changesBetween } from "../git/trees.js";
import { type Attempt, type Lane, laneFacts, laneKey, recordLaneFact } from "../lanes/store.js";
import { digestFile } from "../memory/cited.js";
import { idOf, makeNote } from "../memory/draft.js";
import { teamLog } from "../memory/places.js";
import { type Run, recordRunFact, runFacts, runOf } from "./runs.js";

/** A lane, or a fast-track run's work in the checkout. */
type Worked = Lane | Run;

const isLane = (worked: Worked): worked is Lane => "dependsOn" in worked;

function attemptsAt(repo: Repo, worked: Worked): Attempt[] {
  return isLane(worked) ? factsOf(laneFacts(repo, worked), "attempt") : factsOf(runFacts(repo, worked), "attempt");
}

/** What went wrong, a finding a line, without the gate's own headline and pointers. */
export function causeOf(attempt: Attempt | undefined): string[] {
  const said = (attempt?.summary ?? "").split("\n");
  return said
    .filter((line) => !/^(?:log: |note: |\w+: \d+ findings?$|and \d+ more: )/.test(line))
    .map((line) => line.replace(/^- /, ""));
}

/** A test that fails again with other values is the same failure. */
function likenessOf(attempt: Attempt | undefined): string | undefined {
  return causeOf(attempt)[0]?.replace(/-?\b\d[\d.]*|(?<=\s)(['"]).*?\1|\b(?:true|false|null|undefined|NaN)\b/g, "");
}

/** A ticket's title is a stranger's words, and a note would hand them to other agents as lh's own. */
function taskOf(repo: Repo, lane: Lane): string {
  const run = runOf(repo, lane);
  return run?.kind === "task" && run.ticket !== undefined ? `Ticket ${run.ticket}` : lane.title;
}

function writeEpisode(repo: Repo, worked: Worked, attempt: Attempt | undefined, escalation?: string): void {
  const [work, task, dir] = isLane(worked)
    ? [laneKey(worked), taskOf(repo, worked), worked.path]
    : [worked.id, worked.objective, worked.checkout];
  const idFor = (kind: string): string => idOf(kind, work, worked.base, likenessOf(attempt));
  const id = idFor(escalation ? "escalated" : "repeated");
  const log = readBytes(teamLog(repo, "written"));
  if (log?.includes(id)) return;

  // The note travels, and this machine's paths mean nothing elsewhere.
  const words = causeOf(attempt).map((line) => line.replaceAll(dir, ".").replaceAll(worked.checkout, "."));
  const receipt = attempt?.receipt === undefined ? undefined : readReceipt(repo, attempt.receipt);
  const changed = receipt ? changesBetween(dir, receipt.base, receipt.tree).map(({ path }) => path) : [];
  const { command, files = [] } = attempt ?? {};
  const body = lines(
    `${escalation ? `Escalated (${escalation})` : "Failed twice"} in: ${oneLine(task)}`,
    command && `$ ${oneLine(command)}`,
    words,
    changed.length > 0 && `Changed: ${listSome(changed)}`,
  );
  const note = makeNote(id, {
    shard: "failures",
    title: maskSecrets(oneLine(words[0] || `${task}: ${escalation}`, 160)),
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
  const isRepeat = attemptsAt(repo, worked).some((earlier) => likenessOf(earlier) === likenessOf(attempt));
  if (isLane(worked)) recordLaneFact(repo, worked, attempt);
  else recordRunFact(repo, worked, attempt);
  if (isRepeat) remember(repo, worked, attempt);
}

export function rememberEscalation(repo: Repo, worked: Worked, why: string): void {
  remember(repo, worked, attemptsAt(repo, worked).at(-1), why);
}
