/** What each shard is for. */
export const SHARDS = {
  seed: "What the project is, and how it is built and run",
  failures: "What went wrong, in the failing command's words",
  corrections: "What a person had to put right",
  insights: "Lessons drawn from what happened",
  conventions: "How things are done here",
  quirks: "Surprises in the code, tools and services",
} as const;

export type Shard = keyof typeof SHARDS;

export const SHARD_NAMES = Object.keys(SHARDS) as Shard[];

export function shardNamed(name: string): Shard | undefined {
  const wanted = name.trim().toLowerCase();
  return SHARD_NAMES.find((shard) => shard === wanted || shard === `${wanted}s`);
}
