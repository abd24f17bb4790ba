// The `lh memory` commands that work on the whole store.
import { LhError } from "../core/errors.js";
import { SHARDS_FOLDER } from "../core/paths.js";
import { count, lines, listSome, oneLine } from "../core/text.js";
import { refuseInWorker } from "../flow/person.js";
import type { Repo } from "../git/repo.js";
import { leaseHere } from "../lanes/leases.js";
import { ripeSubjects } from "../memory/lessons.js";
import type { Shard } from "../memory/shard-names.js";
import { groupSimilar } from "../memory/similar.js";
import { describeFaults } from "../memory/standing.js";
import type { Output } from "./context.js";
import { openVisibleMemory, withStanding } from "./memory-read.js";
import { pipedText } from "./stdin.js";

const MOST_LISTED = 10;

export async function sync(repo: Repo, flags: { remote?: string }): Promise<Output> {
  refuseInWorker("sync memory");
  const data = await (await import("../memory/sync.js")).syncMemory(repo, flags.remote);
  const text = `Synced with ${data.remote}: sent ${data.sent}, received ${data.received}`;
  return { data, text, warnings: describeFaults(data.faults) };
}

export async function exportAll(repo: Repo): Promise<Output> {
  refuseInWorker("export memory");
  if (leaseHere(repo))
    throw new LhError("usage", "Shards that lanes exported would conflict", `Run lh memory export in ${repo.main}`);
  const data = await (await import("../memory/shards/export.js")).exportShards(repo);
  return {
    data,
    text: lines(
      data.takenIn > 0 && `Took in what only the shards had: ${count(data.takenIn, "record")}`,
      data.dropped.length > 0 &&
        `Took out what was corrected or forgotten, which only a new note brings back: ${listSome(data.dropped.map((title) => `"${oneLine(title, 60)}"`))}`,
      `${SHARDS_FOLDER} holds ${count(data.notes, "note")}; ${count(data.files.length, "file")} changed`,
    ),
    warnings: describeFaults(data.faults),
  };
}

export async function importAll(
  repo: Repo,
  flags: { paths: string[]; shard?: Shard; personal?: boolean },
): Promise<Output> {
  refuseInWorker("import notes");
  const { importNotes, LARGEST_IMPORT, pagesAt } = await import("../memory/import.js");
  const text = flags.paths.includes("-") ? await pipedText(LARGEST_IMPORT) : "";
  const piped = { name: "stdin", shard: flags.shard ?? "seed", text, at: new Date().toISOString() };
  const pages = flags.paths.flatMap((path) => (path === "-" ? piped : pagesAt(path, flags.shard)));
  const data = await importNotes(repo, pages, flags.personal ? "personal" : "team");
  const refused = data.faults.length > 0;
  // Reading it back also brings the catalog up to date, which the next command would otherwise wait for.
  const memory = await openVisibleMemory(repo);
  const output = {
    data,
    text: `Imported ${count(data.imported, "note")}${data.known > 0 ? `; ${data.known} known already` : ""}`,
    warnings: refused ? ["hint: Correct what was skipped, then import the file again"] : [],
    exitCode: refused ? 1 : 0,
  };
  return withStanding(repo, { ...memory, faults: [...data.faults, ...memory.faults] }, output);
}

export async function compact(repo: Repo): Promise<Output> {
  const memory = await openVisibleMemory(repo);
  const brief = ({ id, title }: { id: string; title: string }) => ({ id, title });
  const duplicates = groupSimilar(memory.shown.filter((card) => !card.is("episode"))).map((group) =>
    group.map((card) => brief(card.read())),
  );
  const subjects = ripeSubjects(memory.shown).map(({ subject, episodes }) => ({
    subject,
    episodes: episodes.map(brief),
  }));
  const more = ({ length }: unknown[]): string | false =>
    length > MOST_LISTED && `+${length - MOST_LISTED} more: --json lists them`;
  const text = lines(
    duplicates.length > 0 && "Near-duplicates, for a person to judge. To hide one, run lh memory forget <id>",
    duplicates.slice(0, MOST_LISTED).map(
      (group) =>
        `- ${listSome(
          group.map(({ id, title }) => `${id} "${oneLine(title, 60)}"`),
          4,
        )}`,
    ),
    more(duplicates),
    subjects.length > 0 &&
      'Ripe for a lesson. To keep one, run lh memory put --shard insights --title "<lesson>" --sources <id…>',
    subjects.slice(0, MOST_LISTED).map(
      ({ subject, episodes }) =>
        `- ${oneLine(subject, 100)}: ${count(episodes.length, "episode")}: ${listSome(
          episodes.map(({ id }) => id),
          8,
        )}`,
    ),
    more(subjects),
  );
  return withStanding(repo, memory, { data: { duplicates, subjects }, text: text || "Nothing to tidy" });
}

export async function scan(repo: Repo): Promise<Output> {
  refuseInWorker("scan memory");
  const findings = await (await import("../memory/scan.js")).scanMemory(repo);
  if (findings.length === 0) return { data: { findings }, text: "No secret found" };
  const text = lines(
    findings.map(({ file, line, id, kind }) => `${file}${line ? `:${line}` : ""} ${id ? `note ${id}: ` : ""}${kind}`),
    "Change each secret, as it may have been read. Then delete its line; for a note with an id, first run lh memory forget <id>",
  );
  return { data: { findings }, text, exitCode: 1 };
}
