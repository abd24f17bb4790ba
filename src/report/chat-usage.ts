import { join } from "node:path";
import { factsOf, lastFact } from "../core/ledger.js";
import { bestEffort } from "../core/packed.js";
import { readCached, writeRecord } from "../core/records.js";
import { chatFacts, chatFolder } from "../flow/chats.js";
import type { Repo } from "../git/repo.js";
import { readSession, versionOf } from "../hosts/usage/read.js";
import type { Session } from "../hosts/usage/session.js";

/** It keeps a copy of the figures, and of no words, because a host deletes its transcripts after some weeks. */
export function chatUsage(repo: Repo, session: string): Session | undefined {
  const facts = chatFacts(repo, session);
  const [worked] = factsOf(facts, "worked");
  const copy = join(chatFolder(repo, session), "usage.json");
  const kept = readCached<Session & { version: string }>(copy);
  const place = worked && { ...worked, session, transcript: lastFact(facts, "transcript")?.path };
  const version = place && bestEffort(() => versionOf(place));
  if (!place || version === undefined || version === kept?.version) return kept;
  const fresh = bestEffort(() => readSession(place));
  if (fresh) bestEffort(() => writeRecord(copy, { ...fresh, version }));
  return fresh ?? kept;
}
