// A host asks before each step outside the project, unless its settings open the folder.
import { existsSync, mkdirSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { applyEdits, modify, type ParseError, parse } from "jsonc-parser";
import { LhError } from "../core/errors.js";
import { pathWithin, readText, realPath, writeAtomic } from "../core/files.js";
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

function listAt(text: string, path: readonly string[]): unknown[] {
  const list = path.reduce((value, key) => value?.[key], parse(text));
  return Array.isArray(list) ? list : [];
}

export function isGranted(host: HostName, checkout: string, folder: string): boolean {
  const { files, folders } = settingsOf(host, checkout);
  const opened = files.flatMap((file) => listAt(readText(file) ?? "", folders));
  const covers = (entry: unknown): boolean =>
    pathWithin(realPath(resolve(checkout, String(entry).replace(/^~/, homedir()))), folder) !== undefined;
  // Both hosts ignore the entry for a folder that does not exist.
  return existsSync(folder) && opened.some(covers);
}

/** Opens the folder and allows `lh`, keeping the rest of the file and its comments. Returns the file. */
export function grant(host: HostName, checkout: string, folder: string): string {
  const {
    files: [file],
    folders,
    commands,
  } = settingsOf(host, checkout);
  let text = readText(file)?.trim() || "{}";
  const errors: ParseError[] = [];
  parse(text, errors, { allowTrailingComma: true });
  if (errors.length > 0)
    throw new LhError(
      "usage",
      `${file} is not valid JSON, so it was left alone`,
      "Correct that file, then run the command again",
    );

  for (const [path, entry] of [[folders, folder], commands] as const) {
    if (listAt(text, path).some((known) => JSON.stringify(known) === JSON.stringify(entry))) continue;
    text = applyEdits(
      text,
      modify(text, [...path, -1], entry, { formattingOptions: { insertSpaces: true, tabSize: 2 } }),
    );
  }
  mkdirSync(folder, { recursive: true });
  writeAtomic(file, `${text}\n`);
  return file;
}
