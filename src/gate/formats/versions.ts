import { runProcess } from "../../core/process.js";
import type { Format } from "./format.js";

const PATIENCE_MS = 10_000;
const asked = new Map<string, Promise<string | undefined>>();

function versionFrom(
  [program, ...args]: readonly [string, ...string[]],
  cwd: string,
  env: NodeJS.ProcessEnv,
): Promise<string | undefined> {
  const key = `${program}\0${cwd}`;
  // The program may be the project's own, so it is started as a check is.
  const answer =
    asked.get(key) ??
    runProcess([program, ...args].join(" "), { cwd, env, timeoutMs: PATIENCE_MS }).then(({ exitCode, output }) =>
      exitCode === 0 ? /\d+\.\d+\S*/.exec(output)?.[0] : undefined,
    );
  asked.set(key, answer);
  return answer;
}

/** Only for a tool that a step takes from PATH: behind `uv run` or the like, another copy would answer. */
export async function askVersions(
  formats: readonly Format[],
  steps: readonly string[],
  cwd: string,
  env: NodeJS.ProcessEnv,
): Promise<Record<string, string>> {
  const versions: Record<string, string> = {};
  for (const { versionCommand } of formats) {
    if (!versionCommand || !steps.some((step) => step.startsWith(`${versionCommand[0]} `))) continue;
    const version = await versionFrom(versionCommand, cwd, env);
    if (version) versions[versionCommand[0]] = version;
  }
  return versions;
}
