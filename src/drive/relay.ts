// In a sandbox, lh cannot write a receipt or a review. So the lh there hands its arguments to the drive, which runs
// the few commands that a worker needs, for that worker's own lane.
import { once } from "node:events";
import { type AddressInfo, createServer } from "node:net";
import { randomHex } from "../core/hash.js";
import { packagePath } from "../core/package.js";
import { runProcess } from "../core/process.js";

export const RELAY_VARIABLE = "LH_RELAY";
const RELAYED =
  /^(?:check|review|next|plan check|memory put|lane (?:brief|status|list)|run (?:brief|show|event))(?: |$)/;
const LONGEST_REQUEST = 1_000_000;

export interface RelayReply {
  exitCode: number;
  stdout: string;
  stderr: string;
}

interface Worker {
  cwd: string;
  env: NodeJS.ProcessEnv;
  timeoutMs: number;
}

export function isRelayed(args: readonly string[]): boolean {
  return RELAYED.test(args.filter((arg) => arg !== "--json").join(" "));
}

function refusal(args: readonly string[], { LH_LANE, LH_RUN }: NodeJS.ProcessEnv): string | undefined {
  if (!isRelayed(args)) return "A worker cannot run that command";
  const words = args.flatMap((arg) => (arg.startsWith("--") ? arg.split(/=(.*)/s, 2) : arg));
  const own: Record<string, string | undefined> = {
    "--lane": LH_LANE,
    "--id": LH_LANE,
    "--run": LH_RUN,
    "--base": undefined,
  };
  const other = words.find((word, at) => Object.hasOwn(own, word) && words[at + 1] !== own[word]);
  return other && `A worker cannot choose another ${other}`;
}

async function answer(args: readonly string[], worker: Worker, signal: AbortSignal): Promise<RelayReply> {
  const refused = refusal(args, worker.env);
  if (refused) return { exitCode: 3, stdout: "", stderr: `error: ${refused}\nhint: Finish your own job and reply\n` };
  const reply = { stdout: "", stderr: "" };
  const onLine = (line: string, stream: "stdout" | "stderr"): void => {
    reply[stream] += `${line}\n`;
  };
  const options = { ...worker, onLine, longestLine: LONGEST_REQUEST, signal, needs: "nothing withheld" as const };
  const { exitCode } = await runProcess([process.execPath, packagePath("bin", "lh"), ...args], options);
  return { exitCode, ...reply };
}

/** Serves one worker while `work` runs. Only who holds the address, which has a secret in it, is answered. */
export async function withRelay<T>(worker: Worker, work: (address: string) => Promise<T>): Promise<T> {
  const secret = randomHex(16);
  const ended = new AbortController();
  const underWay: Promise<unknown>[] = [];
  const server = createServer({ allowHalfOpen: true }, (socket) => {
    let request = "";
    ended.signal.addEventListener("abort", () => socket.destroy());
    socket.setEncoding("utf8").on("error", () => {});
    socket.on("data", (text: string) => {
      request += text;
      if (request.length > LONGEST_REQUEST) socket.destroy();
    });
    socket.on("end", () => {
      const [given, ...args] = request.split("\0");
      if (given !== secret) return void socket.destroy();
      underWay.push(answer(args, worker, ended.signal).then((reply) => socket.end(JSON.stringify(reply))));
    });
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  try {
    return await work(`${(server.address() as AddressInfo).port}:${secret}`);
  } finally {
    ended.abort();
    server.close();
    await Promise.all(underWay);
  }
}
