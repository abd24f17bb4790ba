// A makefile often wraps the tools that were detected already, and no suite should run twice.

import { MAKEFILES, recipesOf } from "../makefile.js";
import { expandCommand } from "../scripts.js";
import type { Detected, Project } from "./project.js";
import { isUnfit } from "./unfit.js";

/** `check` comes last, as it is often the other two together. */
const TARGETS = ["test", "lint", "check"];
const LAUNCHER = /^(?:(?:uv|poetry) run )?(?:python3? (?:-m )?|\.\/)?/;
const HARMLESS_ARGUMENTS =
  /(?:\s+(?:-[vq]+|--verbose|--quiet|-race|-cover\w*(?:=\S+)?|-count=1|--workspace|--all|\.|\.\/\.\.\.))*$/;
/** These need a machine that is set up for them, or change the one that they run on. */
const NEEDS_MORE = /\b(?:docker|podman|kubectl|sudo|tox|nox|pixi|hatch|conda)\b|\s--python[ =]/;

function onlyRepeats(command: string, { sameAs }: Detected): boolean {
  const bare = command.replace(LAUNCHER, "").replace(HARMLESS_ARGUMENTS, "");
  return sameAs?.exec(bare)?.[0] === bare;
}

export function withMakeChecks({ has, text, read }: Project, native: readonly Detected[]): Detected[] {
  const makefile = MAKEFILES.find(has);
  if (makefile === undefined) return [...native];
  const recipeOf = recipesOf(text(makefile));
  const scripts = native.flatMap(({ run }) => expandCommand(run, read)).join("\n");
  const covered = new Set([...scripts.matchAll(/\bmake ([\w-]+)/g)].flatMap(([, target = ""]) => recipeOf(target)));

  let checks = [...native];
  for (const target of TARGETS) {
    const recipe = recipeOf(target);
    if (recipe.some((command) => isUnfit(command) || NEEDS_MORE.test(command))) continue;
    // With no lockfile the launcher is only the author's habit, and the tool runs as well without it.
    const launcher = /^(uv|poetry) run /.exec(recipe[0] ?? "")?.[1];
    if (launcher && !has(`${launcher}.lock`) && native.some(({ sameAs }) => sameAs?.test(recipe[0] ?? ""))) continue;
    const repeatsTests = target === "check" && recipeOf("test").some((command) => recipe.includes(command));
    const adds = recipe.some((command) => !covered.has(command) && !native.some((one) => onlyRepeats(command, one)));
    if (repeatsTests || !adds) continue;
    // The recipe knows flags and variables that the plain command lacks.
    checks = checks.filter(
      ({ sameAs }) => !recipe.some((command) => sameAs?.test(command) && !/\binstall\b/.test(command)),
    );
    checks.push({ name: target, tool: "make", run: `make ${target}` });
    for (const command of recipe) covered.add(command);
  }
  return checks;
}
