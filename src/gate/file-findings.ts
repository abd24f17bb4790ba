import { statSync } from "node:fs";
import { join } from "node:path";
import { globMatcher } from "../core/globs.js";
import { listSome } from "../core/text.js";
import type { Sides } from "../git/trees.js";
import { changesBetween } from "../git/trees.js";
import { isBuildOutput, type Unseen } from "../git/unseen.js";
import { hold } from "./findings.js";
import { isTestFile } from "./test-files.js";
import type { Case, Finding } from "./types.js";

export function scopeFindings(dir: string, { scopes, tree }: Case, { changes }: Sides): Finding[] {
  const strays = new Map<string, Finding>();
  for (const { label, globs, also, since } of scopes) {
    const inScope = globMatcher([...globs, ...also]);
    const shown = listSome(globs);
    for (const { path } of since === undefined ? changes : changesBetween(dir, since, tree)) {
      if (inScope(path) || strays.has(path)) continue;
      strays.set(path, {
        verdict: "fail",
        rule: "scope",
        file: path,
        message: `outside ${label}${shown && ` (${shown})`}`,
      });
    }
  }
  return [...strays.values()];
}

export function conflictFindings({ conflicts }: Case, { after }: Sides): Finding[] {
  return conflicts.flatMap((file): Finding[] => {
    const line = (after(file) ?? "").split("\n").findIndex((text) => /^(?:<{7}|>{7})(?: |\r?$)/.test(text)) + 1;
    return line > 0 ? [{ verdict: "fail", rule: "conflict", file, line, message: "unresolved conflict" }] : [];
  });
}

export function unseenFindings(
  dir: string,
  { unseen, deliversTree }: Case,
  { changes, after }: Sides,
): { findings: Finding[]; notes: string[] } {
  const fail = (file: string, message: string): Finding => ({ verdict: "fail", rule: "scope", file, message });
  const pathsOf = (kind: Unseen["kind"]): string[] =>
    unseen.filter((entry) => entry.kind === kind).map(({ path }) => path);
  const nested = changes.filter(
    (change) => change.after.startsWith("160000") && !after(".gitmodules")?.includes(change.path),
  );
  const untracked = changes.filter(
    ({ status, path }) =>
      status === "deleted" && isTestFile(path) && statSync(join(dir, path), { throwIfNoEntry: false })?.isFile(),
  );
  const [ignored, submodules] = [pathsOf("ignored").filter((path) => !isBuildOutput(path)), pathsOf("submodule")];
  return {
    findings: [
      ...unseen
        .filter(({ kind }) => kind === "plugin")
        .map(({ path, content }) => hold("runner-config", "git ignores this file, but pytest runs it", path, content)),
      ...untracked.map(({ path }) => hold("test-lost", "this test file still runs, but git no longer has it", path)),
      ...pathsOf("hidden").map((path) => fail(path, "hidden from git by a rule that no diff shows")),
      ...(deliversTree ? submodules : []).map((path) => fail(path, "edits inside a submodule would not be delivered")),
      ...(deliversTree ? nested : []).map(({ path }) =>
        fail(path, "a nested repository, whose files would not be delivered"),
      ),
    ],
    notes: [
      ...(ignored.length > 0
        ? [
            `git ignores these new files, so no commit will have them${deliversTree ? ", and the checks ran without them" : ""}: ${listSome(ignored, 3)}`,
          ]
        : []),
      ...(deliversTree || submodules.length === 0
        ? []
        : [`uncommitted edits inside a submodule: ${listSome(submodules, 3)}`]),
    ],
  };
}
