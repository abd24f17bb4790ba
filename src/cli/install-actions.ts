// These find the repository themselves, so that no event is logged in one that lh is leaving.
import { readConfigText } from "../core/config.js";
import { LhError } from "../core/errors.js";
import { lines } from "../core/text.js";
import { requirePerson } from "../flow/person.js";
import { findRepo, openRepo, type Repo } from "../git/repo.js";
import { HOST_NAMES, HOST_TITLES, type HostName } from "../hosts/detect.js";
import { lanesFolder } from "../lanes/folder.js";
import { applyGrants, planGrant } from "../setup/grant.js";
import {
  hostsOnPath,
  hostsWithPlugin,
  ONCE,
  packageFolder,
  registerPlugin,
  TWICE,
  unregisterPlugin,
} from "../setup/install.js";
import { hasCopy } from "../setup/layer.js";
import type { Undone } from "../setup/undo.js";
import { revokeGrants, uninstallFromRepo } from "../setup/uninstall.js";
import type { Context } from "./context.js";

/** The package's own checkout is where people stand to install it, and is not their project. */
function projectHere(): Repo | undefined {
  const repo = findRepo(process.cwd());
  return repo?.root === packageFolder() ? undefined : repo;
}

export async function install(context: Context, named: HostName | undefined): Promise<void> {
  requirePerson(findRepo(process.cwd()));
  const [repo, names] = [projectHere(), named ? [named] : hostsOnPath()];
  if (names.length === 0)
    throw new LhError(
      "usage",
      "Neither claude nor copilot is on PATH",
      "Install one. For VS Code alone, run lh init --copy",
    );
  const grants = repo ? names.flatMap((host) => planGrant(repo, host)) : [];
  const hosts: { name: HostName; action: string }[] = [];
  for (const name of names) {
    if (process.stderr.isTTY) context.progress(`Asking ${HOST_TITLES[name]}…`);
    hosts.push({ name, action: (await registerPlugin(name)) ? "installed" : "unchanged" });
  }
  if (repo) applyGrants(repo, grants);

  const warnings = repo && hasCopy(repo) && names.includes("copilot") ? [`${TWICE}. ${ONCE}`] : [];
  const next = !repo
    ? "in your project, lh init"
    : readConfigText(repo.root) === undefined
      ? "lh init"
      : "restart the host";
  context.print(
    { hosts, folder: packageFolder(), granted: repo ? lanesFolder(repo) : null, warnings },
    lines(
      hosts.map(({ name, action }) => `${action}: the plugin in ${HOST_TITLES[name]}`),
      grants.map(({ path }) => `wrote ${path}`),
      repo && `lh and the lanes folder, ${lanesFolder(repo)}, are granted`,
      `next: ${next}`,
    ),
  );
  for (const warning of warnings) context.progress(`warning: ${warning}`);
}

function describeUndone({ path, action }: Undone): string {
  if (action === "kept") return `kept ${path}, which has been edited`;
  return action === "cleaned" ? `took lh out of ${path}, and kept the later edits` : `${action} ${path}`;
}

export async function uninstall(context: Context, named: HostName | undefined): Promise<void> {
  const [repo, names] = [findRepo(process.cwd()), named ? [named] : HOST_NAMES];
  requirePerson(repo);
  const hosts: HostName[] = [];
  for (const name of names) if (await unregisterPlugin(name)) hosts.push(name);
  const files = repo ? revokeGrants(repo, names) : [];
  context.print(
    { hosts, files },
    lines(
      hosts.map((host) => `removed the plugin from ${HOST_TITLES[host]}`),
      hosts.length === 0 && `${named ? `${HOST_TITLES[named]} does not have` : "No host has"} the plugin`,
      files.map(describeUndone),
      !named && "To take lh out of a repository too, run lh uninstall --repo there",
    ),
  );
}

export function uninstallRepo(context: Context, named: HostName | undefined): void {
  if (named) throw new LhError("usage", "--repo takes no host", `Run lh uninstall ${named}, or lh uninstall --repo`);
  const repo = openRepo(process.cwd());
  requirePerson(repo);
  const { undone, left } = uninstallFromRepo(repo);
  context.print(
    { files: undone, left },
    lines(
      undone.map(describeUndone),
      undone.length === 0 && "There is nothing of lh init's here to take back",
      left.map(({ what, where }) => `left ${what}: ${where}`),
      hostsWithPlugin().length > 0 && "The plugin is still installed. To remove it, run lh uninstall",
    ),
  );
}
