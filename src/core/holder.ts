// Whether the process that took a lock is still there. A pid alone may be a zombie's, or have been given out again.
import { readFileSync, readlinkSync } from "node:fs";
import { bestEffort, errorCode } from "./errors.js";
import { once } from "./once.js";

/** Of /proc/<pid>/stat, counted from the end of the command's name. */
const [STATE, START_TIME] = [0, 19];

function statOf(pid: number): string[] {
  const stat = bestEffort(() => readFileSync(`/proc/${pid}/stat`, "utf8")) ?? "";
  return stat.slice(stat.lastIndexOf(")") + 2).split(" ");
}

const namespace = once(() => bestEffort(() => readlinkSync("/proc/self/ns/pid")) ?? "");

export function isAlive(pid: number): boolean {
  try {
    return pid > 0 && process.kill(pid, 0) && statOf(pid)[STATE] !== "Z";
  } catch (error) {
    return errorCode(error) === "EPERM";
  }
}

/** Only Linux has more to give than the pid. */
export const ownMark = once(() => [process.pid, statOf(process.pid)[START_TIME], namespace()].join(" "));

/** Undefined for a process in another container, which cannot be seen from here. */
export function isStillRunning(mark: string): boolean | undefined {
  const [pid, started, where] = mark.split(" ");
  if (where && where !== namespace()) return undefined;
  return isAlive(Number(pid)) && (!started || (statOf(Number(pid))[START_TIME] ?? started) === started);
}
