import { type Command, InvalidArgumentError, Option } from "commander";
import type { Repo } from "../git/repo.js";

/** What a command needs from the outside world. */
export interface Context {
  /** The repository around the current folder; throws when there is none. */
  repo(): Repo;
  /** Prints `data` under --json, and `text` otherwise. */
  print(data: object, text: string, exitCode?: number): void;
  /** A line for whoever is watching, on stderr. */
  progress(line: string): void;
  /** Files this command's event under a run and lane. */
  about(subject: { run?: string; lane?: string }): void;
}

export function wholeNumber(value: string): number {
  if (/^\d+$/.test(value)) return Number(value);
  throw new InvalidArgumentError("It must be a whole number.");
}

export function runOption(): Option {
  return new Option("--run <id>", "which run, when that is not plain");
}

export interface Output {
  data: object;
  text: string;
  /** For stderr. */
  warnings?: string[];
  exitCode?: number;
  run?: string;
  lane?: string;
}

/**
 * Makes commander actions out of a module's functions, which get a command's options and arguments by name.
 * The module is loaded when one of them runs.
 */
export function lazyActions<Module>(context: Context, load: () => Promise<Module>) {
  return <Flags>(pick: (module: Module) => (repo: Repo, flags: Flags) => Output | Promise<Output>) =>
    async function (this: Command): Promise<void> {
      const repo = context.repo();
      const named = this.registeredArguments.map((argument, at) => [argument.name(), this.processedArgs[at]]);
      const flags = { ...Object.fromEntries(named), ...this.optsWithGlobals() };
      const { data, text, warnings = [], exitCode, ...subject } = await pick(await load())(repo, flags);
      context.about(subject);
      context.print(data, text, exitCode);
      for (const warning of warnings) context.progress(warning);
    };
}
