// Recall sees the shards as they stand, and stores nothing from them: a branch that is only looked at leaves no trace.
import { readFileSync } from "node:fs";
import { crc32 } from "node:zlib";
import { fromJson, readPacked, toBytes, writePacked } from "../../core/packed.js";
import type { Repo } from "../../git/repo.js";
import { presentShards, readPages, shardPath } from "./files.js";

export async function shardsAsLog(repo: Repo, cache: string): Promise<{ log: Buffer; faults: string[] }> {
  const sums = presentShards(repo).map((shard) => `${shard} ${crc32(readFileSync(shardPath(repo, shard)))}`);
  const key = `log of ${sums.join()}`;
  const [log, faults] = [key, "faults"].map(readPacked(cache).valueOf);
  if (log && faults) return { log: Buffer.from(log.buffer, log.byteOffset, log.length), faults: fromJson(faults) };

  const taken = (await import("./read.js")).readShards(readPages(repo));
  const made = Buffer.from(taken.records.map((record) => `${JSON.stringify(record)}\n`).join(""));
  writePacked(
    cache,
    new Map([
      [key, made],
      ["faults", toBytes(JSON.stringify(taken.faults))],
    ]),
  );
  return { log: made, faults: taken.faults };
}
