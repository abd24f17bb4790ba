// A process that is killed outright cannot end its children. This small shell outlives it, and does so.
import { type ChildProcess, spawn } from "node:child_process";
import type { Socket } from "node:net";
import { once } from "../once.js";

// Its input ends when lh does. A line is the number of a process group, or with a minus one that has ended.
const REAPER = `groups=
while read -r line; do
  case $line in
    -*) left=; for group in $groups; do [ "-$group" = "$line" ] || left="$left $group"; done; groups=$left ;;
    *) groups="$groups $line" ;;
  esac
done
for group in $groups; do kill -s KILL -- "-$group"; done`;

const reaper = once((): ChildProcess => {
  const child = spawn("/bin/sh", ["-c", REAPER], { cwd: "/", detached: true, stdio: ["pipe", "ignore", "ignore"] });
  child.unref();
  (child.stdin as Socket).on("error", () => {}).unref();
  return child;
});

/** The child reports to the reaper itself, before it starts, so that there is no moment at which it is unknown. */
export function spawnWatched(
  command: readonly string[],
  options: { cwd: string; env: NodeJS.ProcessEnv },
): ChildProcess {
  const args = ["-c", 'echo $$ >&3 && exec "$@" 3>&-', "sh", ...command];
  return spawn("/bin/sh", args, { ...options, detached: true, stdio: ["pipe", "pipe", "pipe", reaper().stdin] });
}

export function stopWatching(group: number): void {
  reaper().stdin?.write(`-${group}\n`);
}
