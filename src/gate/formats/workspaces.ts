// npm and pnpm go on to the next workspace after a failure, so each one that failed needs failures of its own to show.
import { existsSync } from "node:fs";
import { join, posix } from "node:path";
import { pathWithin } from "../../core/files.js";
import { gapInSteps, type Heard, hasFailure } from "./account.js";
import type { Project } from "./format.js";
import { stepsOf } from "./steps.js";

export interface FailedScript {
  script: string;
  folder: string;
}

const MOST_WORKSPACES = 1000;

export function watchWorkspaces(dir: string): { failed: FailedScript[]; line(text: string): void } {
  const failed: FailedScript[] = [];
  let script = "test";
  return {
    failed,
    line(text) {
      if (failed.length > MOST_WORKSPACES) return;
      const [, pnpmFolder, pnpmScript] = (text.endsWith(": Failed") && /^(\S+) (\S+): Failed$/.exec(text)) || [];
      if (pnpmFolder && pnpmScript && existsSync(join(dir, pnpmFolder, "package.json"))) {
        failed.push({ script: pnpmScript, folder: pnpmFolder.replaceAll("\\", "/") });
      }
      if (!text.startsWith("npm ")) return;
      script = /Lifecycle script `(.+)` failed/.exec(text)?.[1] ?? script;
      const location = /^npm (?:error|ERR!) +(?:at )?location:? (.+)/.exec(text)?.[1];
      const folder = location && pathWithin(dir, location);
      if (folder) failed.push({ script, folder });
    },
  };
}

export function gapInWorkspace(
  { script, folder }: FailedScript,
  heard: readonly Heard[],
  project: Project,
): string | undefined {
  const isInside = ({ file }: { file: string }): boolean => `${file}/`.startsWith(`${folder}/`);
  const own = heard.map(({ format, readings }) => ({
    format,
    readings: readings
      .map(({ tests = [], lint = [] }) => ({ tests: tests.filter(isInside), lint: lint.filter(isInside) }))
      .filter(({ tests, lint }) => tests.length + lint.length > 0),
  }));
  if (!own.some(({ readings }) => readings.some(hasFailure))) return `${folder} failed without naming a finding`;
  return gapInSteps(
    stepsOf(`npm run ${script}`, (path) => project.read(posix.join(folder, path))),
    own,
  );
}

/** Otherwise a script with `pnpm -r` stops at an old failure, which could hide a new one. pnpm 11 reads the second. */
export function workspaceEnvironment(dir: string): NodeJS.ProcessEnv {
  return existsSync(join(dir, "pnpm-workspace.yaml")) ? { npm_config_bail: "false", pnpm_config_bail: "false" } : {};
}
