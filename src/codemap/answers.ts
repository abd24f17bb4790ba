import { fromJson } from "../core/packed.js";
import type { Repo } from "../git/repo.js";
import { fingerprint, openCache } from "./cache.js";

/** Asking the same question of the same tree costs one read, and loads none of the code that `work` needs. */
export async function storedAnswer<T>(
  repo: Repo,
  question: readonly unknown[],
  options: { force?: boolean },
  work: () => Promise<{ answer: T; steady: boolean }>,
): Promise<T> {
  const answers = openCache(repo, "answers", options);
  const key = fingerprint(JSON.stringify(question));
  const stored = answers.get(key);
  if (stored) return fromJson<T>(stored);
  const { answer, steady } = await work();
  answers.set(key, JSON.stringify(answer), steady);
  answers.save();
  return answer;
}
