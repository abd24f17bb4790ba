// Which runs a chat session has worked on and when, whether it is still open, and where its host keeps the record.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { appendRecord, readLog, type Stamped } from "../core/records.js";
import type { Repo } from "../git/repo.js";
import type { SessionPlace } from "../hosts/usage/read.js";

export type ChatFact =
  | ({ type: "worked"; run: string } & Pick<SessionPlace, "host" | "home">)
  | { type: "transcript"; path: string }
  | { type: "closed" | "resumed" };

export function chatFolder(repo: Repo, session: string): string {
  return join(repo.state, "chats", encodeURIComponent(session).replaceAll(".", "%2E"));
}

export function isKnownChat(repo: Repo, session: string): boolean {
  return existsSync(chatFolder(repo, session));
}

export function chatFacts(repo: Repo, session: string): Stamped<ChatFact>[] {
  return readLog<ChatFact>(join(chatFolder(repo, session), "log.ndjson"));
}

export function recordChatFact(repo: Repo, session: string, fact: ChatFact): void {
  try {
    appendRecord(join(chatFolder(repo, session), "log.ndjson"), fact);
  } catch {
    // As with an event, the work goes on.
  }
}

export function noteTranscript(repo: Repo, session: string, path: string): void {
  if (!chatFacts(repo, session).some((fact) => "path" in fact && fact.path === path))
    recordChatFact(repo, session, { type: "transcript", path });
}

/** Any later sign of life opens it again. */
export function isClosed(repo: Repo, session: string): boolean {
  return chatFacts(repo, session).at(-1)?.type === "closed";
}
