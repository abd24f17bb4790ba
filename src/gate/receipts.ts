import { join } from "node:path";
import { digest } from "../core/hash.js";
import { appendRecord, readCached, readLog, writeRecord } from "../core/records.js";
import { VERSION } from "../core/version.js";
import type { Repo } from "../git/repo.js";
import { isBuildOutput } from "../git/unseen.js";
import type { Case, Receipt } from "./types.js";

export type Pass = Pick<Case, "base" | "approvedHolds"> & { id: string };

/** The policy follows from the base and the tree, so it needs no place of its own in the id. */
export function receiptId(judged: Case): string {
  return digest(VERSION, judged);
}

function receiptPath(repo: Repo, id: string): string {
  return join(repo.state, "receipts", `${id}.json`);
}

function passesPath(repo: Repo, tree: string): string {
  return join(repo.state, "passes", `${tree}.ndjson`);
}

export function readReceipt(repo: Repo, id: string): Receipt | undefined {
  return /^[\da-f]+$/.test(id)
    ? readCached<Receipt>(receiptPath(repo, id), [
        "verdict",
        "tree",
        "findings",
        "notes",
        "checks",
        "criteria",
        "newTests",
      ])
    : undefined;
}

/** A pass outlasts the build that its own checks have left behind. */
export function findReceipt(repo: Repo, judged: Case): Receipt | undefined {
  const exact = readReceipt(repo, receiptId(judged));
  const unseen = judged.unseen.filter(({ kind, path }) => kind !== "ignored" || !isBuildOutput(path));
  if (exact || unseen.length === judged.unseen.length) return exact;
  const unbuilt = readReceipt(repo, receiptId({ ...judged, unseen }));
  return unbuilt?.verdict === "pass" ? unbuilt : undefined;
}

export function saveReceipt(repo: Repo, receipt: Receipt, { approvedHolds }: Case): void {
  const { id, tree, base, verdict } = receipt;
  writeRecord(receiptPath(repo, id), { ...receipt, at: new Date().toISOString() });
  if (verdict === "pass") appendRecord(passesPath(repo, tree), { id, base, approvedHolds } satisfies Pass);
}

/** The cases in which a tree passed. A forced check may have overturned one since. */
export function passesOf(repo: Repo, tree: string): Pass[] {
  const stands = ({ id }: Pass): boolean => readReceipt(repo, id)?.verdict === "pass";
  return readLog<Pass>(passesPath(repo, tree)).filter(stands);
}
