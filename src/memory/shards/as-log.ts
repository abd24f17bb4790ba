// Recall sees the shards as they stand, and stores nothing from them: a branch that is only looked at leaves no trace.
import { statSync } from "node:fs";
import { fromJson, readPacked, toBytes, writePacked } from "../../core/packed.js";
import type { Repo } from "../../git/repo.js";
import { presentShards, readPages, shardPath } from "./files.js";

export interface Logged {
  /** Differs when the team's logs have been replaced. */
  identity: string;
  ids(): Set<string>;
}

/** Only what the team's logs lack, which after an export is nothing. */
export async function shardsAsLog(
  repo: Repo,
  logged: Logged,
  cache: string,
): Promise<{ log: Buffer; faults: string[] }> {
  const stamps = presentShards(repo).map((shard) => {
    const { ino, size, ctimeMs } = statSync(shardPath(repo, shard));
    return [shard, ino, size, ctimeMs];
  });
  const key = [logged.identity, stamps].join();
  const [log, faults] = [key, "faults"].map(readPacked(cache).valueOf);
  if (log && faults) return { log: Buffer.from(log.buffer, log.byteOffset, log.length), faults: fromJson(faults) };

  const taken = (await import("./read.js")).readShards(readPages(repo));
  const known = logged.ids();
  const lines = taken.records.flatMap((record) => (known.has(record.id) ? [] : `${JSON.stringify(record)}\n`));
  const made = Buffer.from(lines.join(""));
  writePacked(cache, new Map<string, Uint8Array>([[key, made]]).set("faults", toBytes(JSON.stringify(taken.faults))));
  return { log: made, faults: taken.faults };
}
