import { once } from "node:events";
import { availableParallelism } from "node:os";
import { packagePath } from "../../core/package.js";
import { type Disk, sizeOf } from "../files.js";
import { drain, type Queue, type Read } from "./queue.js";

/** A thread has to start and load its own grammars, which only this much source repays. */
const BYTES_PER_THREAD = 2_000_000;
const SIZES_SAMPLED = 64;
const MOST_THREADS = 6;
const PROGRESS_EVERY_MS = 1500;

function threadsFor({ disk, files }: Queue): number {
  const step = Math.ceil(files.length / SIZES_SAMPLED);
  const sampled = files
    .filter((_, at) => at % step === 0)
    .reduce((sum, [path]) => sum + (sizeOf(disk.root, path) ?? 0), 0);
  return Math.max(1, Math.min(Math.ceil((step * sampled) / BYTES_PER_THREAD), availableParallelism(), MOST_THREADS));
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
