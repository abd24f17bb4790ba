// What hooks add to a model's context. With nothing under way, that is nothing.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { writeAtomic } from "../core/files.js";
import { CONFIG_PATH, SHARDS_FOLDER } from "../core/paths.js";
import { type Guide, readGuide } from "../core/prompts.js";
import { lines, oneLine } from "../core/text.js";
import { openRuns, sessionRuns } from "../flow/runs.js";
import type { Repo } from "../git/repo.js";
import { workerRole } from "../hosts/detect.js";
import {
  addContext,
  type HookPayload,
  type HookReply,
  isCopilot,
  sessionOf,
  tellPerson,
} from "../hosts/hook-protocol.js";
import { listLeases } from "../lanes/leases.js";
import { mayHaveNotes, teamFolder } from "../memory/places.js";
import { FETCH_HINT, hasRemote, lastSync } from "../memory/sync-state.js";

const MOST_RUNS = 3;
const MOST_LANES = 8;
const REMEMBER =
  /(?:^|[.!?;:,\n])[ \t]{0,9}(?:(?:and|also|oh|ok|so|please|can you|could you),? ){0,3}remember(?: that\b| this\b| for (?:next time|the future|later)|:)/i;
const ENTRY = /^\s*([@/])(?:lh:)?(conductor|fast-track|onboard|remember)(?=\s|$)/;

/** `@conductor` is plain text to both hosts, and so is `/fast-track` to a headless Copilot. */
export function entryContext(payload: HookPayload): HookReply {
  if (payload.agent_id) return undefined;
  const { prompt = "" } = payload;
  const [, mark, skill] = ENTRY.exec(prompt) ?? [];
  // Claude Code expands a slash command itself, and the model would read it twice.
  if (mark === "/" && !isCopilot(payload)) return undefined;
  const guide = skill ?? (workerRole() === undefined && REMEMBER.test(prompt) ? "remember" : undefined);
  return guide === undefined ? undefined : addContext("UserPromptSubmit", readGuide(guide as Guide));
}

/** Once for each clone of a project that uses lh. It goes to the person, so it costs no token. */
function fetchHint(repo: Repo): HookReply {
  const told = join(teamFolder(repo), "told");
  const usesLh = (): boolean => [CONFIG_PATH, SHARDS_FOLDER].some((path) => existsSync(join(repo.root, path)));
  if (existsSync(told) || !usesLh() || !hasRemote(repo) || lastSync(repo)) return undefined;
  writeAtomic(told, "");
  return tellPerson(`lh: ${FETCH_HINT}`);
}

export async function sessionContext(repo: Repo): Promise<HookReply> {
  // A worker has its brief.
  if (workerRole() !== undefined) return undefined;
  const runs = openRuns(repo).slice(-MOST_RUNS);
  const text = lines(
    runs.length > 0 && "Open lh runs, and how to go on with each if asked to:",
    runs.map(({ id, objective }) => `- ${oneLine(objective, 60)}: lh next --run ${id}`),
    mayHaveNotes(repo) && (await (await import("./notes.js")).memoryIndex(repo).catch(() => "")),
  );
  const hint = fetchHint(repo);
  return text ? { ...addContext("SessionStart", text), ...hint } : hint;
}

export function subagentContext(repo: Repo, payload: HookPayload): HookReply {
  const run = sessionRuns(repo, sessionOf(payload)).at(-1);
  const lanes = listLeases(repo)
    .filter((lease) => lease.run === run?.id)
    .slice(0, MOST_LANES);
  if (run === undefined && lanes.length === 0) return undefined;
  return addContext(
    "SubagentStart",
    lines(
      run &&
        `This is part of lh run ${run.id}: ${oneLine(run.objective, 100)}. Only lh check decides that work is done.`,
      lanes.map(({ id, path }) => `Lane ${id} is in ${path}`),
    ),
  );
}
