// What holds for every file whatever the task, focus or budget, so it is worked out once for a state of the tree.
import { once } from "../core/once.js";
import { fromJson } from "../core/packed.js";
import type { Repo } from "../git/repo.js";
import { type Cache, fingerprint, openCache } from "./cache.js";
import type { Worktree } from "./files.js";
import type { MappedFile } from "./rank/importance.js";
import { declaredDerived, type Role, roleOf, steersResolution } from "./roles.js";
import type { Survey, SurveyOptions } from "./survey.js";

export interface Standing {
  path: string;
  role: Role;
  symbols: number;
  /** Its PageRank. */
  rank: number;
  /** For `usesOf`. */
  uses: string;
}

const FILTER_MASK = 2 ** 20 - 1;

/** All that importance depends on. An edit changes it only if it changes what some file uses of another. */
function usageKey(files: readonly MappedFile[], ids: ReadonlyMap<string, string>): string {
  const mayBeUsed = new Uint8Array(FILTER_MASK + 1);
  const mark = (names: Uint32Array): void => {
    for (let at = 0; at < names.length; at++) mayBeUsed[(names[at] as number) & FILTER_MASK] = 1;
  };
  for (const { summary } of files) if (summary) [summary.references, summary.imported].forEach(mark);
  let usage = "";
  for (const { path, role, summary } of files) {
    usage += `\0${path}\0${role} ${steersResolution(path) ? ids.get(path) : summary?.usage}`;
    for (const name of summary?.exposed ?? []) if (mayBeUsed[name & FILTER_MASK] === 1) usage += ` ${name}`;
  }
  return `usage ${fingerprint(usage)}`;
}

async function stored<T>(cache: Cache, key: string, survey: Survey, work: () => Promise<T>): Promise<T> {
  const found = cache.get(key);
  if (found) return fromJson<T>(found);
  const made = await work();
  cache.set(key, JSON.stringify(made), survey.outcome().steady);
  return made;
}

async function mappedFiles(worktree: Worktree, survey: Survey): Promise<MappedFile[]> {
  const paths = [...worktree.ids().keys()];
  const declared = declaredDerived(worktree.root, paths);
  const named = paths.map((path) => ({ path, role: roleOf(path, declared.get(path)) }));
  await survey.outline(
    worktree,
    named.filter(({ role }) => role !== "derived").map(({ path }) => path),
  );
  return named.map(({ path, role }) => {
    const summary = role === "derived" ? undefined : survey.summary(path);
    if (summary?.derived && declared.get(path) !== false) return { path, summary, role: "derived" };
    // A script is known by its first line, not its name.
    return { path, summary, role: role === "text" && summary?.symbols ? roleOf(`${path}.sh`, false) : role };
  });
}

export async function standingsOf(
  repo: Repo,
  worktree: Worktree,
  survey: Survey,
  options: SurveyOptions,
): Promise<Standing[]> {
  const cache = openCache(repo, "standings", options);
  // Loaded first, because once the parser has changed the engine's flags, stored bytecode is refused.
  const measurer = once(() => import("./rank/importance.js"));
  const files = once(() => measurer().then(() => mappedFiles(worktree, survey)));
  const { roles, symbols, usage } = await stored(cache, worktree.key, survey, async () => {
    const all = await files();
    const [roles, symbols] = [all.map(({ role }) => role), all.map(({ summary }) => summary?.symbols ?? 0)];
    return { roles, symbols, usage: usageKey(all, worktree.ids()) };
  });
  const { ranks, uses } = await stored(cache, usage, survey, async () =>
    (await measurer()).measureImportance(await files(), survey),
  );
  cache.save(() => [worktree.key, usage]);
  return Array.from(worktree.ids().keys(), (path, at) => ({
    path,
    role: roles[at] as Role,
    symbols: symbols[at] as number,
    rank: ranks[at] as number,
    uses: uses[at] as string,
  }));
}

/** How many files use each of this one's names, by the name's exact term. */
export function usesOf({ uses }: Standing): Map<number, number> {
  return new Map(Array.from(uses.matchAll(/(\d+):(\d+)/g), ([, name, count]) => [Number(name), Number(count)]));
}
