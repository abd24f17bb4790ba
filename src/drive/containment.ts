// Settles what a drive's workers and checks may see, and whether this machine has a sandbox that holds them to it.
import { existsSync, mkdirSync, rmdirSync, rmSync } from "node:fs";
import { createRequire } from "node:module";
import { homedir, tmpdir, userInfo } from "node:os";
import { dirname, join, resolve } from "node:path";
import { parseConfig } from "../core/config.js";
import { dataFolder } from "../core/data-folder.js";
import { listFolder, readText, realPath, removeIfEmpty, writeAtomic } from "../core/files.js";
import { packagePath } from "../core/package.js";
import { runProcess } from "../core/process.js";
import { CONTAINMENT_VARIABLE, type Containment, containFromNowOn } from "../core/sandbox/containment.js";
import { oneLine } from "../core/text.js";
import type { Run } from "../flow/runs.js";
import { gitFields } from "../git/git.js";
import type { Repo } from "../git/repo.js";
import { localSource } from "../git/shared-policy.js";
import { lanesFolder } from "../lanes/folder.js";

const SANDBOXES: Partial<Record<NodeJS.Platform, Containment["sandbox"]>> = { linux: "bubblewrap", darwin: "seatbelt" };
/** Agents and terminals listen in these, and a socket can be used even where nothing can be written. */
const SOCKET_FOLDER = /^(?:ssh-|tmux-|gpg-|\.X11-unix$|com\.apple\.launchd\.)/;
/** Below /run, which is hidden for its sockets. */
const SYSTEM_FILES = ["/etc/resolv.conf", "/run/current-system"];
const PROBE_MS = 20_000;

type Driven = Pick<Run, "id" | "checkout" | "config">;

function homesOf(repo: Repo, run: Driven): string {
  return join(lanesFolder(repo), ".homes", run.id);
}

function socketFolders(): string[] {
  // bubblewrap's own /tmp has none of them.
  const shared = ["/tmp", tmpdir()].filter((folder) => process.platform !== "linux" || folder !== "/tmp");
  const listed = shared.flatMap((folder) =>
    listFolder(folder).flatMap((name) => (SOCKET_FOLDER.test(name) ? join(folder, name) : [])),
  );
  return ["/run", ...listed].filter((path) => existsSync(`${path}/.`));
}

/** git's config may hold a token, in a remote's address or a header. Only what describes the repository is shown. */
function withoutCredentials(config: string): string {
  const sections = config.split(/^(?=\s*\[)/m).filter((section) => /^\s*\[(?:core|extensions|user)\]/i.test(section));
  return sections.join("").replace(/^\s*(?:sshCommand|askPass)\b.*/gim, "");
}

function submodulesIn(dir: string): string[] {
  if (!existsSync(join(dir, ".gitmodules"))) return [];
  const paths = gitFields(dir, ["ls-files", "-z", "--stage"]).flatMap(
    (entry) => /^160000 [^\t]*\t(.*)/s.exec(entry)?.[1] ?? [],
  );
  return paths.flatMap((path) => [path, ...submodulesIn(join(dir, path)).map((inner) => `${path}/${inner}`)]);
}

function describe(repo: Repo, run: Driven): Containment {
  const config = parseConfig(run.config);
  const { env, read, write } = config.sandbox;
  const place = (path: string): string => resolve(run.checkout, path.replace(/^~(?=$|[\\/])/, homedir()));
  const [common, homes] = [dirname(repo.state), homesOf(repo, run)];
  const gitConfig = join(homes, "git-config");
  writeAtomic(gitConfig, withoutCredentials(readText(join(common, "config")) ?? ""));
  const grammars = dirname(createRequire(import.meta.url).resolve("@vscode/tree-sitter-wasm/package.json"));
  const own = ["bin", "dist", "hooks", "templates", ".github", ".claude-plugin", "plugin.json", "package.json"];
  const hidden = [
    homedir(),
    userInfo().homedir,
    dataFolder(),
    repo.main,
    run.checkout,
    lanesFolder(repo),
    ...socketFolders(),
    ...(config.extends ? localSource(repo.main, config.extends) : []),
    // Copies of the user's own files.
    ...["kept", "setup"].map((name) => join(repo.state, name)),
  ];
  return {
    hidden: [...new Set(hidden.map(realPath))].filter((path) => dirname(path) !== path && path !== "/tmp"),
    readable: [
      ...[common, join(run.checkout, ".agents"), process.execPath, grammars, ...SYSTEM_FILES],
      ...own.map((name) => packagePath(name)),
      ...read.map(place),
    ],
    writable: write.map(place),
    replaced: { [join(common, "config")]: gitConfig },
    submodules: submodulesIn(run.checkout),
    variables: env,
    homes,
  };
}

/** Undefined if a contained process starts, can write its own folder, and cannot write the repository. */
async function faultOf(repo: Repo, { homes }: Containment): Promise<string | undefined> {
  const cwd = join(homes, "probe");
  mkdirSync(cwd, { recursive: true });
  const command = ["/bin/sh", "-c", 'true > inside && ! (true > "$0") 2> /dev/null', join(repo.state, "probe")];
  const { exitCode, output } = await runProcess(command, { cwd, env: process.env, timeoutMs: PROBE_MS });
  if (exitCode === 0) return undefined;
  return exitCode === 127 ? "bubblewrap is not installed" : oneLine(output) || "it let a write through";
}

/** Returns why there is no sandbox, if there is none. `leave` ends the containment. */
export async function containDrive(repo: Repo, run: Driven): Promise<{ fault?: string; leave(): void }> {
  const outer = process.env[CONTAINMENT_VARIABLE];
  const leave = (): void => {
    process.off("exit", leave);
    removeHomes(repo, run);
    if (outer === undefined) delete process.env[CONTAINMENT_VARIABLE];
    else process.env[CONTAINMENT_VARIABLE] = outer;
  };
  removeHomes(repo, run);
  process.once("exit", leave);
  const containment = describe(repo, run);
  const sandbox = SANDBOXES[process.platform];
  let fault: string | undefined = sandbox ? undefined : "this system has none that lh can use";
  if (!parseConfig(run.config).sandbox.enabled) fault = "the config turns it off";
  if (fault === undefined) {
    containFromNowOn({ ...containment, sandbox });
    fault = await faultOf(repo, containment);
  }
  if (fault !== undefined) containFromNowOn(containment);
  return { fault, leave };
}

/** Why a drive would have no sandbox here. It leaves nothing behind. */
export async function sandboxFault(repo: Repo, config: string | undefined): Promise<string | undefined> {
  const hadLanes = existsSync(lanesFolder(repo));
  const { fault, leave } = await containDrive(repo, { id: `probe-${process.pid}`, checkout: repo.root, config });
  leave();
  if (!hadLanes) removeIfEmpty(lanesFolder(repo));
  return fault;
}

/** Any other end of a drive removes its homes. */
export function wasKilled(repo: Repo, run: Driven): boolean {
  return existsSync(homesOf(repo, run));
}

function removeHomes(repo: Repo, run: Driven): void {
  try {
    rmSync(homesOf(repo, run), { recursive: true, force: true, maxRetries: 3 });
    rmdirSync(dirname(homesOf(repo, run)));
  } catch {
    // Another drive's homes may be there, and Go makes what it downloads read-only. What is left does no harm.
  }
}
