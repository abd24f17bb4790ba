// A file can be missing from git's list and still be where an import expects it.
import { lstatSync } from "node:fs";
import { extname, join } from "node:path";
import { remembered } from "../../core/once.js";
import { tryGit } from "../../git/git.js";
import type { Files } from "../files.js";
import { upwardsFrom } from "../paths.js";
import type { Breach } from "./rules.js";

/** An import that leaves out the ending, or names what the compiler will write, can mean several files. */
function spellingsOf({ from, expected = "" }: Breach): string[] {
  const stem = expected.replace(/\.[cm]?js$|\/$/, "");
  const ending = extname(from);
  return [expected.replace(/\/$/, ""), stem + ending, `${stem}${ending.replace(/x$/, "")}`, `${stem}/index${ending}`];
}

/** Drops the unresolved imports that lead to what git ignores, such as generated code, or into a link or a submodule. */
export function withoutExcused(root: string, files: Files, breaches: readonly Breach[]): Breach[] {
  if (!breaches.some(({ expected }) => expected !== undefined)) return [...breaches];
  const modules = files.ids().has(".gitmodules") ? files.read(".gitmodules").text : undefined;
  const submodules = new Set(Array.from(modules?.matchAll(/^\s*path\s*=\s*(.*\S)/gm) ?? [], ([, path]) => path));
  const isLink = (path: string): boolean => {
    try {
      return lstatSync(join(root, path)).isSymbolicLink();
    } catch {
      return false;
    }
  };
  const isDoor = remembered((path: string) => path !== "" && (submodules.has(path) || isLink(path)));
  const isBeyond = (path: string): boolean => path.startsWith("..") || upwardsFrom(path).some(isDoor);
  const open = breaches.filter((breach) => breach.expected === undefined || !spellingsOf(breach).some(isBeyond));

  const input = open.flatMap((breach) => (breach.expected ? spellingsOf(breach) : [])).map((path) => `./${path}\0`);
  const { stdout } = tryGit(root, ["check-ignore", "--no-index", "-z", "--stdin"], { input: input.join("") });
  const ignored = new Set(stdout.toString().split("\0"));
  return open.filter((breach) => !breach.expected || !spellingsOf(breach).some((path) => ignored.has(`./${path}`)));
}
