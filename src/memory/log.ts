import { closeSync, openSync, readSync, statSync } from "node:fs";

/** The bytes of a log as it was when opened. Recall needs a few lines of megabytes, and reads only those. */
export interface Log {
  size: number;
  /** Differs when the file has been replaced. */
  identity: number;
  slice(from: number, to: number): Buffer;
}

/** A caller that reads more lines than this is going through them all. */
const MOST_SINGLE_READS = 400;

export function logOf(bytes: Buffer): Log {
  return { size: bytes.length, identity: 0, slice: (from, to) => bytes.subarray(from, to) };
}

export function openLog(path: string): Log {
  const entry = statSync(path, { throwIfNoEntry: false });
  if (entry === undefined) return logOf(Buffer.alloc(0));
  const read = (from: number, to: number): Buffer => {
    const [bytes, file] = [Buffer.allocUnsafe(to - from), openSync(path, "r")];
    try {
      return bytes.subarray(0, readSync(file, bytes, 0, bytes.length, from));
    } finally {
      closeSync(file);
    }
  };
  let reads = 0;
  let whole: Buffer | undefined;
  return {
    size: entry.size,
    identity: entry.ino,
    slice(from, to) {
      if (++reads === MOST_SINGLE_READS) whole = read(0, entry.size);
      return whole?.subarray(from, to) ?? read(from, to);
    },
  };
}
