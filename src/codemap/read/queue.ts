import { type Disk, readFromDisk } from "../files.js";
import { languageOf } from "../languages/all.js";
import type { Language } from "../languages/language.js";
import { readCode } from "./outline.js";
import { encodeOutline } from "./summary.js";

/** Files that several threads take from in turn. */
export interface Queue {
  disk: Disk;
  files: readonly [path: string, id: string][];
  /** The position of the next file, in memory that the threads share. */
  next: Int32Array;
}

/** As they are stored, which crosses threads faster than objects do. */
export type Read = [position: number, ties: string, outline: Uint8Array, asListed: boolean];

export async function drain({ disk, files, next }: Queue, onFile?: (position: number) => void): Promise<Read[]> {
  const done: Read[] = [];
  for (let at = Atomics.add(next, 0, 1); at < files.length; at = Atomics.add(next, 0, 1)) {
    const [path, id] = files[at] as [string, string];
    const { text, asListed } = readFromDisk(disk, path, id);
    const { ties, outline } = readCode(languageOf(path) as Language, text);
    const json = JSON.stringify(ties);
    done.push([at, json, encodeOutline(await outline(), ties, json), asListed]);
    onFile?.(at);
  }
  return done;
}
