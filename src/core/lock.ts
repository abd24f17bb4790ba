// A numbered lock: whoever links a file with their pid to the next number holds it. A dead holder's file is
// stepped over and never deleted first, so two processes cannot both take over from it.
import { linkSync, mkdirSync, rmSync, statSync, truncateSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { bestEffort, errorCode, LhError } from "./errors.js";
import { listFolder, readText } from "./files.js";
import { isStillRunning, ownMark } from "./holder.js";

const PATIENCE_MS = 30 * 60_000;
/** A holder touches its file, for those who cannot see its process. */
const [HEARTBEAT_MS, SILENT_AFTER_MS] = [5000, 60_000];

function numbers(folder: string): number[] {
  return listFolder(folder).map(Number).filter(Number.isInteger);
}

function folderOf(state: string, name: string): string {
  return join(state, "locks", encodeURIComponent(name));
}

function isHeld(folder: string, number: number): boolean {
  const path = join(folder, String(number));
  const touched = (): number => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
  return isStillRunning(readText(path) ?? "") ?? Date.now() - touched() < SILENT_AFTER_MS;
}

/** For a holder that is dead and cannot be seen to be. */
export function describeRelease(state: string, name: string): string {
  return `If no lh is running, delete ${folderOf(state, name)}`;
}

export function isLocked(state: string, name: string): boolean {
  return isHeld(folderOf(state, name), Math.max(0, ...numbers(folderOf(state, name))));
}

/** Returns the function that releases the lock, or undefined while a live process holds it. */
export function tryLock(state: string, name: string): (() => void) | undefined {
  const folder = folderOf(state, name);
  const last = Math.max(0, ...numbers(folder));
  if (isHeld(folder, last)) return undefined;

  const draft = join(folder, `draft-${encodeURIComponent(ownMark())}`);
  const mine = join(folder, String(last + 1));
  mkdirSync(folder, { recursive: true });
  writeFileSync(draft, ownMark());
  try {
    linkSync(draft, mine);
  } catch (error) {
    if (errorCode(error) === "EEXIST") return undefined;
    throw error;
  } finally {
    rmSync(draft);
  }

  // A slow process may have taken a number that was used and pruned while it looked.
  const taken = numbers(folder);
  const newest = Math.max(...taken);
  for (const old of taken.filter((number) => number < newest)) rmSync(join(folder, String(old)), { force: true });
  if (newest !== last + 1) return undefined;
  const heartbeat = setInterval(() => bestEffort(() => utimesSync(mine, new Date(), new Date())), HEARTBEAT_MS).unref();
  return () => {
    clearInterval(heartbeat);
    truncateSync(mine);
  };
}

export async function withLock<T>(state: string, name: string, work: () => T | Promise<T>): Promise<T> {
  for (const deadline = Date.now() + PATIENCE_MS; Date.now() < deadline; await sleep(10 + Math.random() * 40)) {
    const release = tryLock(state, name);
    if (release === undefined) continue;
    try {
      return await work();
    } finally {
      release();
    }
  }
  throw new LhError(
    "broken",
    `Another lh has held the ${name} lock for 30 minutes`,
    `End it, then run the command again. ${describeRelease(state, name)}`,
  );
}
