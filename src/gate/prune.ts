// Every tree that is judged leaves a result for each check, and few are asked for again after a while.
import { rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { bestEffort } from "../core/errors.js";
import { listFolder, writeAtomic } from "../core/files.js";
import type { Repo } from "../git/repo.js";

const DAY_MS = 86_400_000;
const KEPT_DAYS = 14;

function daysOld(path: string): number {
  return (Date.now() - (statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0)) / DAY_MS;
}

/** At most once a day. */
export function pruneCaches(repo: Repo): void {
  const cache = join(repo.state, "cache");
  bestEffort(() => {
    if (daysOld(join(cache, "pruned")) < 1) return;
    writeAtomic(join(cache, "pruned"), "");
    for (const folder of ["results", "glances"].map((name) => join(cache, name)))
      for (const path of listFolder(folder).map((name) => join(folder, name)))
        if (daysOld(path) > KEPT_DAYS) rmSync(path, { force: true });
  });
}
