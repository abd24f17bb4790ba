// The script of a reading thread.
import { parentPort, workerData } from "node:worker_threads";
import { drain, type Queue } from "./queue.js";

void drain(workerData as Queue).then((done) => parentPort?.postMessage(done));
