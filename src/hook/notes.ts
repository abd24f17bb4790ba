import { readConfigText } from "../core/config.js";
import type { Repo } from "../git/repo.js";
import { memoryBudgets } from "../memory/budgets.js";
import { packIndex } from "../memory/pack.js";
import { openMemory } from "../memory/store.js";

export async function memoryIndex(repo: Repo): Promise<string> {
  const { indexTokens } = memoryBudgets(readConfigText(repo.root));
  return packIndex(repo.root, (await openMemory(repo)).shown, indexTokens).text;
}
