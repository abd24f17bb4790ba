// A host asks before each step outside the project, unless its settings open the folder.
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { pathWithin, readText, realPath } from "../core/files.js";
import { type JsonEntry, listAt } from "../core/json-edit.js";
import type { HostName } from "./detect.js";
import { hostHome } from "./homes.js";

interface Settings {
  /** lh writes to the first. */
  files: [string, ...string[]];
  folders: string[];
  commands: [path: string[], entry: string | object];
}

function settingsOf(host: HostName, checkout: string): Settings {
  if (host === "claude") {
    const user = join(hostHome("claude"), "settings.json");
    return {
      files: [join(checkout, ".claude", "settings.local.json"), join(checkout, ".claude", "settings.json"), user],
      folders: ["permissions", "additionalDirectories"],
      commands: [["permissions", "allow"], "Bash(lh *)"],
    };
  }
  return {
    files: [join(hostHome("copilot"), "permissions-config.json")],
    folders: ["locations", checkout, "allowed_directories"],
    commands: [["locations", checkout, "tool_approvals"], { kind: "commands", commandIdentifiers: ["lh"] }],
  };
}

export function namesFolder(host: HostName, checkout: string, folder: string): boolean {
  const { files, folders } = settingsOf(host, checkout);
  const opened = files.flatMap((file) => listAt(readText(file) ?? "", folders));
  return opened.some(
    (entry) => pathWithin(realPath(resolve(checkout, String(entry).replace(/^~/, homedir()))), folder) !== undefined,
  );
}

/** Both hosts ignore the entry for a folder that does not exist. */
export function isGranted(host: HostName, checkout: string, folder: string): boolean {
  return existsSync(folder) && namesFolder(host, checkout, folder);
}

/** What opens the folder and allows `lh`, and the file that takes it. */
export function grantEntries(host: HostName, checkout: string, folder: string): { file: string; entries: JsonEntry[] } {
  const { files, folders, commands } = settingsOf(host, checkout);
  return {
    file: files[0],
    entries: [
      { path: folders, value: folder, inList: true },
      { path: commands[0], value: commands[1], inList: true },
    ],
  };
}
