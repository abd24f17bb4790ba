import { quote } from "shell-quote";
import { LhError } from "../core/errors.js";
import { ask } from "../git/refs.js";
import type { Repo } from "../git/repo.js";
import { hostShell, workerRole } from "../hosts/detect.js";
import { spendAsk } from "./asks.js";

/** Refuses unless a person is behind this command, and returns their name. */
export function requirePerson(repo: Repo | undefined, args: readonly string[] = process.argv.slice(2)): string {
  const host = hostShell();
  if (workerRole() !== undefined || (host && !(repo && spendAsk(repo, host.session, args)))) {
    const hint = `Ask them to run, in their own terminal: lh ${quote(args.filter((arg) => arg !== "--json"))}`;
    throw new LhError("needs-person", "Only a person may do this, and none was asked", hint);
  }
  return (repo && ask(repo.root, ["config", "user.name"])) ?? "unknown";
}

/** For what lh does on a worker's behalf, once the worker has ended. */
export function refuseInWorker(action: string): void {
  if (workerRole() !== undefined)
    throw new LhError("needs-person", `A worker cannot ${action}`, "Finish your own job and reply; lh does the rest");
}
