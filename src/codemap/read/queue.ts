import { type Disk, readFromDisk } from "../files.js";
import { languageOf } from "../languages/all.js";
import type { Language } from "../languages/language.js";
import { encodeOutline, readCode } from "./outline.js";

/** Files that several threads take from in turn. */
export interface Queue {
  disk: Disk;
  files: readonly [path: string, id: string][];
  /** The position of the next file, in memory that the threads share. */
  next: Int32Array;
}

/** As they are stored: text crosses threads faster than objects do. */
export type Read = [position: number, ties: string, outline: string, asListed: boolean];

export async function drain({ disk, files, next }: Queue, onFile?: (position: number) => void): Promise<Read[]> {
  const done: Read[] = [];
  for (let at = Atomics.add(next, 0, 1); at < files.length; at = Atomics.add(next, 0, 1)) {
    const [path, id] = files[at] as [string, string];
    const { text, asListed } = readFromDisk(disk, path, id);
    const { ties, outline } = readCode(languageOf(path) as Language, text);
    done.push([at, JSON.stringify(ties), encodeOutline(await outline()), asListed]);
    onFile?.(at);
  }
  return done;
}
