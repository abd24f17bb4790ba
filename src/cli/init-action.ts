import { readConfigText } from "../core/config.js";
import { CONFIG_PATH } from "../core/paths.js";
import { count, lines } from "../core/text.js";
import { requirePerson } from "../flow/person.js";
import type { Repo } from "../git/repo.js";
import { HOST_TITLES, type HostName, hostShell, workerRole } from "../hosts/detect.js";
import { describeHook, hasLauncher } from "../setup/git-hook.js";
import { type Answers, applyInit, detectedChecks, type InitPlan, planInit } from "../setup/init.js";
import { hostsOnPath, hostsWithPlugin, ONCE, TWICE } from "../setup/install.js";
import { hasCopy } from "../setup/layer.js";
import type { PlannedFile } from "../setup/planned-file.js";
import type { Context } from "./context.js";

export interface InitFlags {
  yes?: boolean;
  force?: boolean;
  copy?: boolean;
  gitHook?: boolean;
  context7?: boolean;
  dryRun?: boolean;
  grant?: HostName;
}

/** What an earlier run set up is brought up to date. Only a person's first run grants anything unasked. */
function recommend(repo: Repo, flags: InitFlags, isFirst: boolean): Answers {
  const isPerson = !hostShell() && workerRole() === undefined;
  return {
    checks: detectedChecks(repo),
    commit: flags.copy || hasCopy(repo) ? "layer" : "config",
    install: [],
    grant: flags.grant ? [flags.grant] : isPerson && isFirst ? hostsWithPlugin() : [],
    gitHook: flags.gitHook ?? hasLauncher(repo),
    context7: flags.context7 ?? false,
  };
}

/** The layer's many files go by number, except those that the user should look at. */
function describeFiles(files: readonly PlannedFile[], dryRun: boolean): string[] {
  const [written, removed] = dryRun ? ["would write", "would remove"] : ["wrote", "removed"];
  const said = { written, removed, kept: "kept your", unchanged: "unchanged:" };
  const isCounted = ({ part, action }: PlannedFile): boolean => part === "layer" && /written|unchanged/.test(action);
  const counted = (["written", "unchanged"] as const).flatMap((wanted) => {
    const number = files.filter((file) => isCounted(file) && file.action === wanted).length;
    return number > 0 ? `${said[wanted]} ${count(number, "file")} of the layer in .github` : [];
  });
  return [...files.filter((file) => !isCounted(file)).map(({ path, action }) => `${said[action]} ${path}`), ...counted];
}

function nextStep({ answers, files }: InitPlan): string {
  const commit = files.some(({ action }) => action === "written") ? "commit the new files, then " : "";
  const lacksPlugin = answers.commit !== "layer" && hostsOnPath().length > 0 && hostsWithPlugin().length === 0;
  return `next: ${commit}${lacksPlugin ? "lh install" : "lh check"}`;
}

function describePlan(plan: InitPlan, dryRun: boolean): string {
  const { answers, files, grants, hook } = plan;
  const titles = (hosts: readonly HostName[]): string => hosts.map((host) => HOST_TITLES[host]).join(" and ");
  const isOwnConfig = files.some(({ path, action }) => path === CONFIG_PATH && action === "kept");
  return lines(
    !isOwnConfig &&
      (answers.checks.length > 0
        ? `Checks: ${answers.checks.map(({ run }) => run).join(", ")}`
        : 'No checks detected: list yours under "checks" in the config'),
    describeFiles([...files, ...grants], dryRun),
    hook && describeHook(hook, dryRun),
    answers.install.length > 0 && `${dryRun ? "would install" : "installed"} the plugin in ${titles(answers.install)}`,
    !dryRun && grants.length > 0 && `${titles(answers.grant)} may use lh and the lanes folder from the next start`,
    files.some(({ part, action }) => part === "layer" && action === "kept") && "To replace what was kept, add --force",
    !dryRun && nextStep(plan),
  );
}

export async function init(context: Context, flags: InitFlags): Promise<void> {
  const repo = context.repo();
  const { yes, force = false, dryRun = false } = flags;
  if ((flags.grant || flags.context7) && !dryRun) requirePerson(repo);
  const isFirst = readConfigText(repo.root) === undefined;
  const recommended = recommend(repo, flags, isFirst);
  const asks = !yes && (isFirst || force) && process.stdin.isTTY && process.stderr.isTTY && !hostShell();
  const answers = asks ? await (await import("../setup/wizard.js")).runWizard(recommended) : recommended;
  const plan = planInit(repo, answers, force);
  if (!dryRun) await applyInit(repo, plan);

  const isTwice = answers.commit === "layer" && [...hostsWithPlugin(), ...answers.install].includes("copilot");
  const files = [...plan.files, ...plan.grants].map(({ path, action }) => ({ path, action }));
  const hook = plan.hook && { path: plan.hook.path, action: plan.hook.action };
  const warnings = isTwice ? [`${TWICE}. ${ONCE}`] : [];
  context.print({ checks: answers.checks, files, hook, granted: answers.grant, warnings }, describePlan(plan, dryRun));
  for (const warning of warnings) context.progress(`warning: ${warning}`);
}
