import { lstatSync } from "node:fs";
import { join } from "node:path";
import { readText } from "../../core/files.js";
import { SHARDS_FOLDER } from "../../core/paths.js";
import type { Repo } from "../../git/repo.js";
import { shardsFolder } from "../places.js";
import { SHARD_NAMES, type Shard } from "../shard-names.js";
import type { Page } from "./read.js";

export function shardPath(repo: Repo, shard: Shard): string {
  return join(shardsFolder(repo), `${shard}.md`);
}

/** Never a link, by which a checkout could have any file on this machine read out to a model. */
export function presentShards(repo: Repo): Shard[] {
  return SHARD_NAMES.filter((shard) => lstatSync(shardPath(repo, shard), { throwIfNoEntry: false })?.isFile());
}

export function readPages(repo: Repo): Page[] {
  return presentShards(repo).map((shard) => ({
    name: `${SHARDS_FOLDER}/${shard}.md`,
    shard,
    text: readText(shardPath(repo, shard)) ?? "",
    at: lstatSync(shardPath(repo, shard)).mtime.toISOString(),
  }));
}
