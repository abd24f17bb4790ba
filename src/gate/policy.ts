// A change cannot rewrite its own judge: the policy comes from the base, and an edit to the judge is held.
import { parseConfig, soundConfig } from "../core/config.js";
import type { Check, Config } from "../core/config-schema.js";
import { LhError } from "../core/errors.js";
import { globMatcher } from "../core/globs.js";
import { digest } from "../core/hash.js";
import { CONFIG_PATH } from "../core/paths.js";
import { type SharedPolicy, withSharedChecks, withSharedRules } from "../core/shared-policy.js";
import { oneLine } from "../core/text.js";
import type { ReadFile, Sides } from "../git/trees.js";
import { detectChecks } from "./detect.js";
import { hold } from "./findings.js";
import { MAKEFILES } from "./makefile.js";
import { changesRunner } from "./runner-config.js";
import { executedFiles, expandCommand, reachedRules, reachedScripts, runsWorkspaces } from "./scripts.js";
import { isTestFile } from "./test-files.js";
import type { Case, Finding } from "./types.js";

export interface Policy {
  config: Config;
  checks: Check[];
  holds: Finding[];
  shared?: SharedPolicy;
}

/** Gives what a config `extends`. The gate itself fetches nothing. */
export type FindShared = (source: string) => SharedPolicy;

function meaning({ $schema: _, ...config }: Config): string {
  return digest(config);
}

function stillRuns(wanted: Check, checks: readonly Check[], read: ReadFile): boolean {
  const scripts = [...reachedScripts(wanted.run, read).values()];
  return checks.some(({ run, tolerance, paths }) => {
    const commands = expandCommand(run, read);
    const same =
      commands.includes(wanted.run) || (scripts.length > 0 && scripts.every((script) => commands.includes(script)));
    return same && tolerance === "blocking" && paths === undefined;
  });
}

function chooseConfig({ pinnedConfig, approvedHolds }: Case, { before, after }: Sides): [Config, Finding[]] {
  const committed = before(CONFIG_PATH);
  const proposed = parseConfig(after(CONFIG_PATH) ?? (committed === undefined ? pinnedConfig : undefined));
  const current = committed === undefined ? parseConfig(pinnedConfig) : soundConfig(committed);
  if (current === undefined)
    return [proposed, [hold("config", "replaces a config that could not be read", CONFIG_PATH, meaning(proposed))]];
  if (meaning(current) === meaning(proposed)) return [current, []];

  let message = "changes the config that judges this work";
  if ((committed ?? pinnedConfig) === undefined) {
    const { checks } = proposed;
    const dropped = checks ? detectChecks(before).filter((check) => !stillRuns(check, checks, before)) : [];
    if (dropped.length === 0) return [proposed, []];
    message = `leaves out ${dropped.map(({ run }) => run).join(" and ")}, which lh detects`;
  }
  const held = hold("config", message, CONFIG_PATH, meaning(proposed));
  return [approvedHolds.includes(held.hold ?? "") ? proposed : current, [held]];
}

function scriptHolds(commands: string, manifest: string, { before, after }: Sides): Finding[] {
  const [was, is] = [reachedScripts(commands, before, manifest), reachedScripts(commands, after, manifest)];
  const show = (script: string | undefined): string => (script === undefined ? "nothing" : `"${oneLine(script, 80)}"`);
  // A script that did not exist judged nothing.
  return (was.size === 0 ? [] : [...new Set([...was.keys(), ...is.keys()])])
    .filter((name) => was.get(name) !== is.get(name))
    .map((name) =>
      hold(
        "script",
        `script ${name} changed from ${show(was.get(name))} to ${show(is.get(name))}`,
        manifest,
        is.get(name),
      ),
    );
}

function judgeHolds(config: Config, checks: readonly Check[], sides: Sides): Finding[] {
  const { before, after, changes } = sides;
  const isProtected = globMatcher(config.protect);
  const direct = checks.flatMap(({ run }) => expandCommand(run, before)).join("\n");
  const executed = new Set(executedFiles(direct));
  // What a shell script or a workspace runs is not followed, so any tool may be behind it.
  const isOpaque = runsWorkspaces(direct) || [...executed].some((path) => path.endsWith(".sh"));

  return changes.flatMap(({ path, status, after: content }): Finding[] => {
    if (isProtected(path)) return [hold("protected", "a protected file changed", path, content)];
    // `node test.js` executes a test, and those are judged by what they assert.
    if (isTestFile(path) && !path.endsWith(".sh")) return [];
    const ruleChanged =
      MAKEFILES.includes(path) && digest(reachedRules(direct, before)) !== digest(reachedRules(direct, after));
    if (ruleChanged || (executed.has(path) && status !== "added"))
      return [hold("script", "a check's own script changed", path, content)];

    const isManifest = path === "package.json" || (path.endsWith("/package.json") && runsWorkspaces(direct));
    const scripts = isManifest ? scriptHolds(direct, path, sides) : [];
    // A new package brings settings of its own, and they loosen nothing that was there.
    const isNewPackage =
      status === "added" &&
      changes.some((other) => other.status === "added" && other.path === path.replace(/[^/]+$/, "package.json"));
    const loosened =
      !isNewPackage && changesRunner(path, isOpaque ? undefined : direct, () => [before(path), after(path)]);
    return loosened ? [...scripts, hold("runner-config", "a check's configuration changed", path, content)] : scripts;
  });
}

function ownPolicy(config: Config, configHolds: readonly Finding[], sides: Sides): Policy {
  const inherited = config.checks ?? detectChecks(sides.before);
  const holds = [...configHolds, ...judgeHolds(config, inherited, sides)];
  if (config.checks) return { config, checks: config.checks, holds };

  // A detected check that the work brings is run too. One that it takes away still runs, unless a person is asked.
  const brought = detectChecks(sides.after);
  const gone = inherited.filter(({ run }) => !brought.some((check) => check.run === run));
  const added = brought.filter(({ name }) => !inherited.some((check) => check.name === name));
  if (holds.length === 0) return { config, checks: [...inherited, ...added], holds };
  const dropped = gone.map(({ run }) => hold("check-dropped", `${run} is no longer a check`, ""));
  return { config, checks: brought, holds: [...holds, ...dropped] };
}

export function resolvePolicy(judged: Case, sides: Sides, findShared: FindShared): Policy {
  const [config, configHolds] = chooseConfig(judged, sides);
  if (config.extends === undefined) return ownPolicy(config, configHolds, sides);
  let shared: SharedPolicy;
  try {
    shared = findShared(config.extends);
  } catch (error) {
    // The change to the config may be the very correction, and a person must be able to approve it.
    if (configHolds.length === 0 || !(error instanceof LhError)) throw error;
    return ownPolicy(config, [...configHolds, { verdict: "unjudged", rule: "policy", message: error.message }], sides);
  }
  const own = ownPolicy(withSharedRules(config, shared), configHolds, sides);
  // Apart, so that neither's exclusions apply to the other's protected paths.
  const known = new Set(own.holds.map(({ hold }) => hold));
  const more = judgeHolds({ ...config, protect: shared.protect }, shared.checks, sides).filter(
    ({ hold }) => !known.has(hold),
  );
  return { ...own, checks: withSharedChecks(own.checks, shared), holds: [...own.holds, ...more], shared };
}
