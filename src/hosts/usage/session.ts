// What a host's own records say that a session used, in one shape for both hosts.
import { readBytes } from "../../core/files.js";

/** What the host does not report is left out, and is never 0. */
export interface Usage {
  /** With the cached ones. */
  input?: number;
  output?: number;
  cacheRead?: number;
  cacheWrite?: number;
  dollars?: number;
}

export const MEASURES = ["input", "output", "cacheRead", "cacheWrite", "dollars"] as const;

/** One request to a model. Times are in milliseconds since 1970. */
export interface Call extends Usage {
  id: string;
  at: number;
  model: string;
  /** The subagent that made it. */
  thread?: string;
}

export interface Thread {
  id: string;
  agent: string;
  lane?: string;
  start: number;
  end: number;
}

/** The host's own running totals by model, which cover the calls before `until`. */
export interface Checkpoint {
  until: number;
  models: Record<string, Usage>;
}

export interface Session {
  calls: Call[];
  threads: Thread[];
  /** When the person sent each prompt. */
  prompts: number[];
}

export type RawSession = Session & { checkpoints: Checkpoint[] };

export function plus(one: number | undefined, other: number | undefined): number | undefined {
  return other === undefined ? one : (one ?? 0) + other;
}

export function sumUsage(usages: readonly Usage[]): Usage {
  return Object.fromEntries(
    MEASURES.map((name) => [
      name,
      usages.reduce<number | undefined>((sum, usage) => plus(sum, usage[name]), undefined),
    ]),
  );
}

export function tokensOf({ input, output }: Usage): number | undefined {
  return plus(input, output);
}

/** A transcript may be hundreds of megabytes, nearly all in lines that `isWanted` spares parsing. */
export function* rowsOf<Row>(path: string, isWanted: (line: Buffer) => boolean): Generator<Row> {
  const bytes = readBytes(path) ?? Buffer.alloc(0);
  for (let start = 0, end = 0; start < bytes.length; start = end + 1) {
    end = bytes.indexOf(10, start);
    if (end < 0) end = bytes.length;
    const line = bytes.subarray(start, end);
    try {
      if (isWanted(line)) yield JSON.parse(line.toString()) ?? {};
    } catch {
      // The host may be in the middle of writing it.
    }
  }
}

/** A subagent's prompt is a brief, or the command that prints one. */
export function laneIn(prompt: string): string | undefined {
  return /(?:\blh [a-z ]+--(?:id|lane)[ =]|^# Lane )([a-z\d][\w-]{0,39})/im.exec(prompt)?.[1];
}

export function agentName(name: string | undefined): string {
  return name?.replace(/^lh:/, "") || "subagent";
}
