import { join, resolve } from "node:path";

/** Where lh keeps what is the user's and no repository's. */
export function dataFolder(env: NodeJS.ProcessEnv = process.env): string {
  if (env.LH_HOME) return resolve(env.LH_HOME);
  // Loaded here, since the hook on every edit would otherwise pay for it.
  const { homedir } = process.getBuiltinModule("node:os");
  // Not the roaming folder on Windows, which a domain copies to a server.
  const usual: Partial<Record<NodeJS.Platform, string>> = {
    win32: env.LOCALAPPDATA ?? join(homedir(), "AppData", "Local"),
    darwin: join(homedir(), "Library", "Application Support"),
  };
  return join(env.XDG_DATA_HOME || (usual[process.platform] ?? join(homedir(), ".local", "share")), "lean-harness");
}
