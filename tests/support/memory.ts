import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { CLI, project } from "./project.ts";

export const LOG = ".git/lh/memory/written.ndjson";
/** Made up, and in parts so that no scanner takes this file for a leak. */
export const TOKEN = ["ghp_", "Zq81kLm2X".repeat(4)].join("");

export function put(repo, title: string, ...flags: string[]): string {
  return repo.json(0, "memory", "put", "--shard", "conventions", "--title", title, ...flags).id;
}

export function titles(repo, ...args: string[]): string[] {
  return repo.json(0, "memory", ...(args.length > 0 ? args : ["list"])).entries.map(({ title }) => title);
}

export function importNotes(repo, notes: object[]) {
  return repo.pipe(notes.map((note) => JSON.stringify(note)).join("\n"), "memory", "import", "-");
}

/** A project with a remote, and a way to clone it as somebody else. */
export function team(t) {
  const repo = project(t, { "src/money.js": "exports.cents = 1;\n" });
  repo.commit({ "README.md": "# shop\n" });
  const remote = join(repo.scratch, "remote.git");
  repo.git("clone", "-q", "--bare", ".", remote);
  repo.git("remote", "add", "origin", pathToFileURL(remote).href);
  const clone = (name: string, ...flags: string[]) => {
    repo.git("clone", "-q", ...flags, pathToFileURL(remote).href, join(repo.scratch, name));
    return repo.at(`../${name}`, { LH_HOME: join(repo.scratch, `${name}-data`) });
  };
  return { ...repo, remote, clone };
}

/** Resolves to what lh printed, if it lived to finish. */
export async function started(repo, args: string[], killAfterMs?: number) {
  const child = spawn(process.execPath, [CLI, ...args, "--json"], {
    cwd: repo.dir,
    env: repo.env,
    stdio: ["ignore", "pipe", "ignore"],
  });
  let printed = "";
  child.stdout.on("data", (text) => {
    printed += text;
  });
  const timer = killAfterMs === undefined ? undefined : setTimeout(() => child.kill("SIGKILL"), killAfterMs);
  await once(child, "close");
  clearTimeout(timer);
  return printed.endsWith("\n") ? JSON.parse(printed) : undefined;
}
