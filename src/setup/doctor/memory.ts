import { existsSync } from "node:fs";
import { count, listSome } from "../../core/text.js";
import { git, tryGit } from "../../git/git.js";
import { findRepo, type Repo } from "../../git/repo.js";
import { liesInRepository, preparePersonalFolder } from "../../memory/personal.js";
import { personalFolder } from "../../memory/places.js";
import { scanMemory } from "../../memory/scan.js";
import { countUnsynced, describeUnsynced } from "../../memory/standing.js";
import { type Memory, openMemory } from "../../memory/store.js";
import { type Diagnosis, fail, ok, warn } from "./diagnosis.js";

/** Sync and export never open this folder, so its one road to a remote is a repository around it. */
function personalNotes(repo: Repo, { records }: Memory): Diagnosis {
  const folder = personalFolder();
  if (liesInRepository(repo))
    return fail(`personal notes would lie inside this repository, in ${folder}`, "Set LH_HOME to a folder outside it");
  if (!existsSync(folder)) return ok("no personal notes");
  if (findRepo(folder)) {
    if (git(folder, ["ls-files", "--cached"]) !== "")
      return fail(`a git repository tracks ${folder}`, `Take it out with: git -C "${folder}" rm -r --cached .`);
    if (tryGit(folder, ["check-ignore", "--quiet", "notes.ndjson"]).status !== 0) {
      const fix = "Put a .gitignore that holds * in that folder";
      return fail(`a git repository would take in ${folder}`, fix, () => preparePersonalFolder(repo));
    }
  }
  const notes = [...records.values()].filter((card) => card.store === "personal" && !card.is("forget")).length;
  return ok(`${count(notes, "personal note")} in ${folder}, which no repository tracks`);
}

export async function diagnoseMemory(repo: Repo): Promise<Diagnosis[]> {
  const [memory, leaks] = [await openMemory(repo), await scanMemory(repo)];
  const unsynced = countUnsynced(repo, memory);
  const team = memory.shown.filter(({ store }) => store === "team").length;
  return [
    unsynced > 0 && describeUnsynced(repo, unsynced)
      ? warn(`${count(unsynced, "note")} unsynced`, "To share them, run lh memory sync")
      : ok(count(team, "team note")),
    personalNotes(repo, memory),
    ...(memory.faults.length > 0
      ? [warn(listSome(memory.faults, 3), "Mend or delete that; the other notes are whole")]
      : []),
    ...(leaks.length > 0 ? [fail(`${count(leaks.length, "secret")} stored`, "To see where, run lh memory scan")] : []),
  ];
}
