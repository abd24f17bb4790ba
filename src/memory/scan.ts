// Looks for secrets in all that is stored, hidden notes and damaged lines too.
import { join } from "node:path";
import { listFolder, readText } from "../core/files.js";
import { secretIn } from "../core/secrets.js";
import { findCommit } from "../git/refs.js";
import type { Repo } from "../git/repo.js";
import { blobTexts, listBlobs } from "../git/trees.js";
import { secretInRecord } from "./draft.js";
import { shardsFolder, teamLog } from "./places.js";
import { readLine } from "./record.js";
import { logPath } from "./store.js";
import { NOTES_REF } from "./sync.js";

export interface Leak {
  file: string;
  line?: number;
  id?: string;
  kind: string;
}

function leaksInLog(file: string, text: string): Leak[] {
  return text.split("\n").flatMap((line, at) => {
    const record = line.trim() === "" ? "" : readLine(line.trim());
    const kind = typeof record === "string" ? secretIn(line.replace(/\\n/g, "\n")) : secretInRecord(record);
    return kind ? { file, line: at + 1, id: typeof record === "string" ? undefined : record.id, kind } : [];
  });
}

function leaksInPage(file: string): Leak[] {
  const text = readText(file) ?? "";
  const kind = secretIn(text);
  // A private key spans lines.
  return kind ? [{ file, line: text.split("\n").findIndex(secretIn) + 1 || undefined, kind }] : [];
}

export async function scanMemory(repo: Repo): Promise<Leak[]> {
  const logs = [teamLog(repo, "written"), teamLog(repo, "received"), await logPath(repo, "personal")];
  const pages = listFolder(shardsFolder(repo)).filter((name) => name.endsWith(".md"));
  const blobs = findCommit(repo.root, NOTES_REF) ? [...listBlobs(repo.root, NOTES_REF).values()] : [];
  return [
    ...logs.flatMap((path) => leaksInLog(path, readText(path) ?? "")),
    ...pages.flatMap((name) => leaksInPage(join(shardsFolder(repo), name))),
    ...(blobs.length > 0 ? blobTexts(repo.root, blobs) : []).flatMap(([blob, text]) =>
      leaksInLog(`git notes --ref ${NOTES_REF} show ${blob}`, text),
    ),
  ];
}
