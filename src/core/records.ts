// Everything that lh stores goes through here, so that every record carries a format version.
import { appendFileSync, mkdirSync } from "node:fs";
import { dirname } from "node:path";
import { LhError } from "./errors.js";
import { readText, writeAtomic } from "./files.js";

export const FORMAT = 1;

export type Stamped<T> = T & { at: string };

/** One that lacks any of these `keys` is damaged. */
function parseRecord<T>(text: string, path: string, keys: readonly string[] = []): T | undefined {
  let record: { v?: number } | null;
  try {
    record = JSON.parse(text);
  } catch {
    return undefined;
  }
  if ((record?.v ?? 0) > FORMAT)
    throw new LhError("broken", `${path} was written by a newer lh`, "Upgrade lean-harness");
  return record?.v === FORMAT && keys.every((key) => key in record) ? (record as T) : undefined;
}

export function writeRecord(path: string, record: object): void {
  writeAtomic(path, `${JSON.stringify({ v: FORMAT, ...record })}\n`);
}

/** For what can be worked out again: a damaged record reads as a missing one. */
export function readCached<T>(path: string, keys?: readonly (keyof T & string)[]): T | undefined {
  return parseRecord<T>(readText(path) ?? "", path, keys);
}

export function readRecord<T>(path: string, keys: readonly (keyof T & string)[]): T | undefined {
  const text = readText(path);
  if (text === undefined) return undefined;
  const record = parseRecord<T>(text, path, keys);
  if (record) return record;
  throw new LhError("broken", `${path} is damaged`, "Move that file away, then run the command again");
}

/** One synchronous write keeps writers apart, and its leading newline ends a line that a crash tore. */
export function appendLines(path: string, lines: readonly string[], { flush = false } = {}): void {
  mkdirSync(dirname(path), { recursive: true });
  appendFileSync(path, `\n${lines.join("\n")}\n`, { flush });
}

export function recordLine(record: object): string {
  return JSON.stringify({ v: FORMAT, at: new Date().toISOString(), ...record });
}

export function appendRecord(path: string, record: object): void {
  appendLines(path, [recordLine(record)]);
}

export function readLog<T>(path: string, keys?: readonly (keyof T & string)[]): Stamped<T>[] {
  const lines = (readText(path) ?? "").split("\n").filter(Boolean);
  return lines.flatMap((line) => parseRecord<Stamped<T>>(line, path, keys) ?? []);
}
