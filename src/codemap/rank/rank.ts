// Pure: the order of files, and of the definitions in one.
import { exactTerm } from "../../core/term-hash.js";
import type { Definition } from "../read/definitions.js";
import { type Standing, usesOf } from "../standing.js";
import type { Evidence } from "./evidence.js";
import type { Candidate } from "./first-look.js";
import { greatest } from "./scores.js";
import { IMPORTANCE_BY_ROLE, type Signal, WEIGHTS } from "./weights.js";

/** Above any score at first look, so that the files that were read closely stay ahead of the rest. */
const READ_CLOSELY = 1000;
/** Within a file, the task counts for this much more than being exported or much used. */
const TASK_ADVANTAGE = 10;

/** From 0 to 1. A file that defines nothing has little to show, and a one-line helper less than a module. */
export function importanceOf(files: readonly Standing[]): number[] {
  const scores = files.map(({ role, rank, symbols }) =>
    Math.log1p(IMPORTANCE_BY_ROLE[role] * rank * Math.log(1.5 + symbols)),
  );
  const best = Math.max(greatest(scores), Math.LN2);
  return scores.map((score) => score / best);
}

function depthOf(path: string): number {
  let depth = 0;
  for (let at = path.indexOf("/"); at >= 0; at = path.indexOf("/", at + 1)) depth++;
  return depth;
}

/** Positions in `files`, best first. Ties go to the shallower file, then stay in the order given. */
export function rankFiles(files: readonly Candidate[], evidence?: Evidence, weights = WEIGHTS): number[] {
  const scoreOf = ({ importance }: Candidate, at: number): number => {
    const close = evidence?.close.get(at);
    if (close === undefined) return evidence?.first.scores[at] ?? importance;
    const parts = Object.entries(close.signals).map(([name, value]) => weights[name as Signal] * value);
    return parts.reduce((sum, part) => sum + part, READ_CLOSELY + close.named);
  };
  return files
    .map((file, at) => ({ at, focused: Number(file.focused), score: scoreOf(file, at), depth: depthOf(file.path) }))
    .sort((a, b) => b.focused - a.focused || b.score - a.score || a.depth - b.depth)
    .map(({ at }) => at);
}

/** Positions of a file's definitions, best first, and never a member before its parent. */
export function rankDefinitions(
  file: Standing,
  definitions: readonly Definition[],
  relevance: readonly number[] = [],
): number[] {
  const uses = usesOf(file);
  const worth = ({ name, exposed, parent, line, endLine }: Definition): number => {
    const isMember = parent !== undefined || name.includes(".");
    const reach = exposed ? (isMember ? 1.5 : 3) : 0;
    // A member is as much used as its class, for all that the map can tell.
    const owner = parent === undefined ? name.split(".")[0] : definitions[parent]?.name;
    const used = exposed ? Math.log1p(uses.get(exactTerm(owner ?? "")) ?? 0) / (isMember ? 2 : 1) : 0;
    return reach + used + Math.log1p(endLine - line) / 2;
  };
  const best = definitions
    .map((definition, at) => ({ at, score: worth(definition) + TASK_ADVANTAGE * (relevance[at] ?? 0) }))
    .sort((a, b) => b.score - a.score);
  const ranked = new Set<number>();
  const take = (at: number | undefined): void => {
    if (at === undefined) return;
    take(definitions[at]?.parent);
    ranked.add(at);
  };
  for (const { at } of best) take(at);
  return [...ranked];
}
