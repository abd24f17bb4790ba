// Which runs a chat session has worked on and when, and where its host keeps the record. Only the report reads this.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { appendRecord, readLog, type Stamped } from "../core/records.js";
import type { Repo } from "../git/repo.js";
import type { SessionPlace } from "../hosts/usage/read.js";

export type ChatFact =
  ({ type: "worked"; run: string } & Pick<SessionPlace, "host" | "home">) | { type: "transcript"; path: string };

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
