// Memory as one view over its logs: the team's two, the committed shards, and the personal one.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { LhError } from "../core/errors.js";
import { readBytes } from "../core/files.js";
import { appendLines } from "../core/records.js";
import type { TermBag } from "../core/terms.js";
import type { Repo } from "../git/repo.js";
import { catalogOf, ROW, TRAITS } from "./catalog.js";
import { personalFolder, shardsFolder, teamLog } from "./places.js";
import type { MemoryRecord, Note } from "./record.js";
import { SHARD_NAMES, type Shard } from "./shard-names.js";

export type Store = "team" | "personal";

interface Source {
  name: "written" | "received" | "shards" | "personal";
  path: string;
  log: Buffer;
  cache: string;
}

/** A record as the catalog knows it. There may be a hundred thousand, so its text is parsed only when asked for. */
export class Card {
  constructor(
    readonly id: string,
    readonly source: Source,
    private readonly rows: Uint32Array,
    private readonly row: number,
    readonly terms: TermBag,
  ) {}

  field(name: keyof typeof ROW): number {
    return this.rows[this.row + ROW[name]] as number;
  }

  is(trait: Exclude<keyof typeof TRAITS, "shard">): boolean {
    return (this.field("traits") & TRAITS[trait]) !== 0;
  }

  get shard(): Shard {
    return SHARD_NAMES[this.field("traits") & TRAITS.shard] as Shard;
  }

  get store(): Store {
    return this.source.name === "personal" ? "personal" : "team";
  }

  get line(): string {
    return this.source.log.toString("utf8", this.field("start"), this.field("end")).trim();
  }

  /** For a card that is no `forget`. */
  read(): Note {
    return JSON.parse(this.line);
  }
}

export interface Memory {
  /** Every record, once. */
  records: Map<string, Card>;
  /** The notes that are neither corrected nor forgotten. */
  shown: Card[];
  hidden: Set<string>;
  /** What was skipped, and why. */
  faults: string[];
}

function lineAt(log: Buffer, offset: number): number {
  let line = 1;
  for (let at = log.indexOf(10); at >= 0 && at < offset; at = log.indexOf(10, at + 1)) line++;
  return line;
}

const MOST_FAULTS = 20;

function view(sources: readonly Source[], faults: string[]): Memory {
  const records = new Map<string, Card>();
  const hidden = new Set<string>();
  for (const source of sources) {
    for (const { ids, rows, terms, hides, faults: bad } of catalogOf(source.log, source.cache)) {
      for (const id of hides) hidden.add(id);
      for (const { start, cause } of bad.slice(0, MOST_FAULTS))
        faults.push(`${source.path}:${lineAt(source.log, start)} ${cause}`);
      for (let at = 0, from = 0; at < ids.length; at++) {
        const id = ids[at] as string;
        const to = from + (rows[at * ROW.size + ROW.terms] as number);
        if (!records.has(id)) records.set(id, new Card(id, source, rows, at * ROW.size, terms.subarray(from, to)));
        from = to;
      }
    }
  }
  const shown: Card[] = [];
  records.forEach((card) => {
    if (!card.is("forget") && !hidden.has(card.id)) shown.push(card);
  });
  return { records, shown, hidden, faults };
}

export async function logPath(repo: Repo, store: Store): Promise<string> {
  return store === "team" ? teamLog(repo, "written") : (await import("./personal.js")).personalLog(repo);
}

export async function openMemory(repo: Repo, { personal = true, shards = true } = {}): Promise<Memory> {
  const cacheOf = (name: string): string => join(repo.state, "cache", "memory", name);
  const logAt = (name: Source["name"], path: string, cache = cacheOf(name)): Source => ({
    name,
    path,
    cache,
    log: readBytes(path) ?? Buffer.alloc(0),
  });
  const sources = (["written", "received"] as const).map((name) => logAt(name, teamLog(repo, name)));
  let faults: string[] = [];
  if (shards && existsSync(shardsFolder(repo))) {
    const read = await (await import("./shards/as-log.js")).shardsAsLog(repo, cacheOf("shards-log"));
    sources.push({ name: "shards", path: shardsFolder(repo), log: read.log, cache: cacheOf("shards") });
    faults = read.faults;
  }
  if (personal && existsSync(personalFolder())) {
    const path = await logPath(repo, "personal");
    // Not even its words go into the repository's folder, which a sandbox can read.
    sources.push(logAt("personal", path, `${path}.cache`));
  }
  return view(sources, faults);
}

/** Once this returns, the records are on the disk. */
export async function appendRecords(repo: Repo, store: Store, records: readonly MemoryRecord[]): Promise<void> {
  if (records.length === 0) return;
  if (store === "personal") (await import("./personal.js")).preparePersonalFolder(repo);
  const lines = records.map((record) => JSON.stringify(record));
  appendLines(await logPath(repo, store), lines, { flush: true });
}

export function findNote({ records }: Memory, id: string): Card {
  const card = records.get(id.trim().toLowerCase());
  if (card && !card.is("forget")) return card;
  throw new LhError("usage", `No note has the id ${id}`, 'To find it, run lh memory get --query "<words>"');
}
