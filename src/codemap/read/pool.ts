import { once } from "node:events";
import { availableParallelism } from "node:os";
import { packagePath } from "../../core/package.js";
import { type Disk, sizeOf } from "../files.js";
import { drain, type Queue, type Read } from "./queue.js";

/** A thread has to start and load its own grammars, which only this much source repays. */
const BYTES_PER_THREAD = 2_000_000;
const MOST_THREADS = 6;
const PROGRESS_EVERY_MS = 1500;

function threadsFor({ disk, files }: Queue): number {
  const most = Math.min(availableParallelism(), MOST_THREADS, files.length);
  let bytes = 0;
  for (const [path] of files) {
    bytes += sizeOf(disk.root, path) ?? 0;
    if (bytes > (most - 1) * BYTES_PER_THREAD) return most;
  }
  return Math.max(1, Math.ceil(bytes / BYTES_PER_THREAD));
}

async function drainInWorker(queue: Queue): Promise<Read[]> {
  const { Worker } = await import("node:worker_threads");
  const worker = new Worker(packagePath("bin", "thread.js"), { workerData: queue, execArgv: [] });
  return (await once(worker, "message"))[0] as Read[];
}

/** Reads the files on as many threads as their size is worth. */
export async function readAll(
  { root, listedAt }: Disk,
  files: Queue["files"],
  progress?: (line: string) => void,
): Promise<Read[]> {
  const queue: Queue = { disk: { root, listedAt }, files, next: new Int32Array(new SharedArrayBuffer(4)) };
  let lastNotice = Date.now();
  const onFile = (position: number): void => {
    if (Date.now() - lastNotice < PROGRESS_EVERY_MS) return;
    lastNotice = Date.now();
    progress?.(`Read ${position + 1} of ${files.length} files; later runs reuse them`);
  };
  const workers = Array.from({ length: threadsFor(queue) - 1 }, () => drainInWorker(queue));
  return (await Promise.all([...workers, drain(queue, onFile)])).flat();
}
