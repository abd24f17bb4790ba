// The files that a worker's command names.
import { existsSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, resolve } from "node:path";
import { parse } from "shell-quote";
import { pathWithin, realPath } from "../core/files.js";
import { findProgram } from "../core/process.js";
import { currentContainment } from "../core/sandbox/containment.js";

const SCRIPT = /\.(?:[cm]?[jt]s|py|rb|sh)$/;

function wordsOf(command: string): string[] {
  return parse(command, process.env).filter((word) => typeof word === "string");
}

/** A program may be a link into a package, which it needs whole. */
export function installOf(name: string): string[] {
  const program = findProgram(name);
  return program === undefined ? [] : [/^.*?\/node_modules\//.exec(realPath(program))?.[0] ?? realPath(program)];
}

/** A command may read the files that it names, wherever they are, and a script the files beside it. */
export function namedBy(command: string, cwd: string): string[] {
  const words = wordsOf(command);
  // What lies in the lane may be a link that a worker made.
  const paths = words
    .map((word) => resolve(cwd, word.replace(/^~\//, `${homedir()}/`)))
    .filter((path) => pathWithin(cwd, path) === undefined);
  const files = paths.filter((path) => statSync(path, { throwIfNoEntry: false })?.isFile());
  const isOwnFolder = (folder: string): boolean =>
    !["/", "/tmp"].includes(folder) &&
    !currentContainment()?.hidden.includes(realPath(folder)) &&
    !basename(folder).startsWith(".");
  return [
    ...installOf(words[0] ?? ""),
    ...files,
    ...files
      .filter((path) => SCRIPT.test(path))
      .map(dirname)
      .filter(isOwnFolder),
  ];
}

/** A path that was typed from the person's folder, and leads nowhere from the lane. */
export function describeStrayPath(command: string, lane: string): string {
  const stray = wordsOf(command).find(
    (word) => /[./]/.test(word) && existsSync(word) && !existsSync(resolve(lane, word)),
  );
  return stray ? `\nThe command runs in the lane, which has no ${stray}. Name it as ${resolve(stray)}` : "";
}
