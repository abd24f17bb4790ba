import { join } from "node:path";
import { bestEffort } from "../core/errors.js";
import { factsOf, lastFact } from "../core/ledger.js";
import { readCached, writeRecord } from "../core/records.js";
import { chatFacts, chatFolder } from "../flow/chats.js";
import type { Repo } from "../git/repo.js";
import { readSession, versionOf } from "../hosts/usage/read.js";
import { isUnlisted } from "../hosts/usage/reconcile.js";
import { type Call, type Session, sumUsage, tokensOf } from "../hosts/usage/session.js";

/** A transcript that was cut short takes back nothing that was spent. */
function withEarlier(fresh: Session, kept: Session | undefined): Session {
  const tokens = ({ calls }: Session): number => tokensOf(sumUsage(calls)) ?? 0;
  const listed = ({ calls }: Session): Call[] => calls.filter((call) => !isUnlisted(call));
  const ids = new Set(fresh.calls.map(({ id }) => id));
  if (!kept || (tokens(fresh) >= tokens(kept) && listed(kept).every(({ id }) => ids.has(id)))) return fresh;
  const known = new Set([...kept.calls, ...kept.threads].map(({ id }) => id));
  return {
    calls: [...kept.calls, ...listed(fresh).filter(({ id }) => !known.has(id))],
    threads: [...kept.threads, ...fresh.threads.filter(({ id }) => !known.has(id))],
    prompts: [...new Set([...kept.prompts, ...fresh.prompts])].sort((one, other) => one - other),
  };
}

/** It keeps a copy of the figures, and of no words, because a host deletes its transcripts after some weeks. */
export function chatUsage(repo: Repo, session: string): Session | undefined {
  const facts = chatFacts(repo, session);
  const [worked] = factsOf(facts, "worked");
  const copy = join(chatFolder(repo, session), "usage.json");
  const kept = readCached<Session & { version: string }>(copy);
  const place = worked && { ...worked, session, transcript: lastFact(facts, "transcript")?.path };
  const version = place && bestEffort(() => versionOf(place));
  if (!place || version === undefined || version === kept?.version) return kept;
  const fresh = bestEffort(() => withEarlier(readSession(place), kept));
  if (fresh) bestEffort(() => writeRecord(copy, { ...fresh, version }));
  return fresh ?? kept;
}
