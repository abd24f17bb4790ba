// Memory as one view over its logs: the team's two, the committed shards, and the personal one.
import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import type { Bags } from "../core/bm25.js";
import { LhError } from "../core/errors.js";
import { appendLines } from "../core/records.js";
import type { TermBag } from "../core/terms.js";
import type { Repo } from "../git/repo.js";
import { type Catalog, catalogOf, ROW, TRAITS } from "./catalog.js";
import { type Log, logOf, openLog } from "./log.js";
import { personalFolder, shardsFolder, teamLog } from "./places.js";
import type { MemoryRecord, Note } from "./record.js";
import { SHARD_NAMES, type Shard } from "./shard-names.js";

export type Store = "team" | "personal";

interface Source {
  name: "written" | "received" | "shards" | "personal";
  path: string;
  log: Log;
  cache: string;
  catalogs: Catalog[];
}

/** A record as the catalog knows it. There may be a hundred thousand, so its text is parsed only when asked for. */
export class Card {
  constructor(
    readonly id: string,
    readonly source: Source,
    private readonly catalog: Catalog,
    private readonly row: number,
    private readonly termsAt: number,
  ) {}

  get terms(): TermBag {
    return this.catalog.terms.subarray(this.termsAt, this.termsAt + this.size + 1);
  }

  /** The number of its distinct terms. */
  get size(): number {
    return (this.catalog.rows[this.row + ROW.terms] as number) - 1;
  }

  get seconds(): number {
    return this.catalog.rows[this.row + ROW.seconds] as number;
  }

  is(trait: Exclude<keyof typeof TRAITS, "shard">): boolean {
    return ((this.catalog.rows[this.row + ROW.traits] as number) & TRAITS[trait]) !== 0;
  }

  get shard(): Shard {
    return SHARD_NAMES[(this.catalog.rows[this.row + ROW.traits] as number) & TRAITS.shard] as Shard;
  }

  get store(): Store {
    return this.source.name === "personal" ? "personal" : "team";
  }

  get line(): string {
    const { rows } = this.catalog;
    return this.source.log
      .slice(rows[this.row + ROW.start] as number, rows[this.row + ROW.end] as number)
      .toString()
      .trim();
  }

  /** For a card that is no `forget`. */
  read(): Note {
    try {
      return JSON.parse(this.line);
    } catch {
      rmSync(this.source.cache, { force: true });
      throw new LhError("broken", `${this.source.path} was changed in place`, "Run the command again");
    }
  }
}

/** Holding them all at once would cost more than searching them. */
export function bagsOf(cards: readonly Card[]): Bags {
  return { length: cards.length, at: (position) => cards[position]?.terms };
}

export interface Memory {
  /** Every record, once. */
  records: Map<string, Card>;
  /** The notes that are neither corrected nor forgotten. */
  shown: Card[];
  hidden: Set<string>;
  /** The number of records that were written in this clone for the team. */
  written: number;
  /** What was skipped, and why. */
  faults: string[];
}

const MOST_FAULTS = 20;

function addCards({ records, shown, hidden }: Memory, source: Source, catalog: Catalog): void {
  const { ids, rows } = catalog;
  for (let at = 0, row = 0, termsAt = 0; at < ids.length; at++, row += ROW.size) {
    const id = ids[at] as string;
    if (!records.has(id)) {
      const card = new Card(id, source, catalog, row, termsAt);
      records.set(id, card);
      if (((rows[row + ROW.traits] as number) & TRAITS.forget) === 0 && !hidden.has(id)) shown.push(card);
    }
    termsAt += rows[row + ROW.terms] as number;
  }
}

function view(sources: readonly Source[], faults: string[]): Memory {
  const parts = sources.flatMap((source) => source.catalogs.map((catalog) => ({ source, catalog })));
  const hidden = new Set(parts.flatMap(({ catalog }) => catalog.hides));
  const memory: Memory = { records: new Map(), shown: [], hidden, written: 0, faults };
  for (const { source, catalog } of parts) {
    addCards(memory, source, catalog);
    if (source.name === "written") memory.written += catalog.ids.length;
    for (const { line, cause } of catalog.faults.slice(0, MOST_FAULTS)) faults.push(`${source.path}:${line} ${cause}`);
  }
  return memory;
}

export async function logPath(repo: Repo, store: Store): Promise<string> {
  return store === "team" ? teamLog(repo, "written") : (await import("./personal.js")).personalLog(repo);
}

export async function openMemory(repo: Repo, { personal = true, shards = true } = {}): Promise<Memory> {
  const cacheOf = (name: string): string => join(repo.state, "cache", "memory", name);
  const source = (name: Source["name"], path: string, log = openLog(path), cache = cacheOf(name)): Source => ({
    ...{ name, path, log, cache },
    catalogs: catalogOf(log, cache),
  });
  const sources = (["written", "received"] as const).map((name) => source(name, teamLog(repo, name)));
  let faults: string[] = [];
  if (shards && existsSync(shardsFolder(repo))) {
    const logged = {
      identity: sources.map(({ log }) => log.identity).join(),
      ids: () => new Set(sources.flatMap(({ catalogs }) => catalogs.flatMap(({ ids }) => ids))),
    };
    const read = await (await import("./shards/as-log.js")).shardsAsLog(repo, logged, cacheOf("shards-log"));
    sources.push(source("shards", shardsFolder(repo), logOf(read.log)));
    faults = read.faults;
  }
  if (personal && existsSync(personalFolder())) {
    const path = await logPath(repo, "personal");
    // Not even its words go into the repository's folder, which a sandbox can read.
    sources.push(source("personal", path, openLog(path), `${path}.cache`));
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
