import { existsSync, mkdirSync } from "node:fs";
import { count, listSome } from "../../core/text.js";
import type { Repo } from "../../git/repo.js";
import { HOST_TITLES, type HostName } from "../../hosts/detect.js";
import { namesFolder } from "../../hosts/grants.js";
import { registrationIn } from "../../hosts/plugins.js";
import { lanesFolder } from "../../lanes/folder.js";
import { planGrant } from "../grant.js";
import { hostsOnPath, hostsWithPlugin, ONCE, packageFolder, runHost, TWICE } from "../install.js";
import { hasCopy, planLayer } from "../layer.js";
import { applyFiles } from "../planned-file.js";
import { type Diagnosis, fail, ok, warn } from "./diagnosis.js";

async function diagnoseHost(host: HostName, isCopied: boolean): Promise<Diagnosis> {
  const title = `${HOST_TITLES[host]} ${/\d+\.\d+\.\d+/.exec(await runHost(host, ["--version"]))?.[0] ?? ""}`.trim();
  const [{ isEnabled, folder }, fix] = [registrationIn(host), `Run lh install ${host}`];
  if (host === "copilot" && isCopied) return isEnabled ? warn(TWICE, ONCE) : ok(`${title} uses the copied layer`);
  if (!isEnabled) return warn(`${title} lacks the plugin`, fix);
  if (folder === undefined) return ok(`${title} has the plugin from git, which uses the lh on PATH`);
  if (!existsSync(folder)) return fail(`${title} looks for the plugin in ${folder}, which has gone`, fix);
  return folder === packageFolder()
    ? ok(`${title} has the plugin`)
    : warn(`${title} has another copy, in ${folder}`, fix);
}

export async function diagnoseHosts(repo: Repo | undefined): Promise<Diagnosis[]> {
  const found = hostsOnPath();
  if (found.length === 0)
    return [warn("neither claude nor copilot is on PATH", "Install one; lh check and lh drive --worker need none")];
  return Promise.all(found.map((host) => diagnoseHost(host, repo !== undefined && hasCopy(repo))));
}

export function diagnoseGrants(repo: Repo): Diagnosis[] {
  const folder = lanesFolder(repo);
  return hostsWithPlugin().map((host) => {
    // Throws if the settings cannot be read, which the host cannot then either.
    planGrant(repo, host);
    const [title, fix] = [HOST_TITLES[host], `Run lh install ${host}`];
    if (!namesFolder(host, repo.root, folder))
      return warn(`${title} may not use ${folder}, so its lanes run one at a time`, fix);
    if (existsSync(folder)) return ok(`${title} may use ${folder}`);
    return warn(`${title} ignores its grant, as ${folder} has gone`, fix, () => mkdirSync(folder, { recursive: true }));
  });
}

export function diagnoseLayer(repo: Repo): Diagnosis[] {
  if (!hasCopy(repo)) return [];
  const files = planLayer(repo, false);
  const behind = files.filter(({ action }) => action === "written" || action === "removed");
  const edited = files.filter(({ action }) => action === "kept").map(({ path }) => path);
  if (behind.length > 0)
    return [
      warn(`${count(behind.length, "file")} missing or out of date`, "Run lh init", () => applyFiles(repo, files)),
    ];
  return [ok(`the copy is up to date${edited.length > 0 ? `, but for your own ${listSome(edited)}` : ""}`)];
}
