import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { reconcile } from "../src/hosts/usage/reconcile.ts";
import { calc } from "./support/calc.ts";

const USAGE = { input_tokens: 100, cache_creation_input_tokens: 20, cache_read_input_tokens: 300, output_tokens: 50 };
const asLines = (rows: object[]) => `${rows.map((row) => JSON.stringify(row)).join("\n")}\n`;
const now = () => new Date().toISOString();
const prompt = (content: string) => ({ type: "user", timestamp: now(), message: { content } });
const reply = (id: string, model = "opus", usage = USAGE) => ({
  type: "assistant",
  timestamp: now(),
  message: { id, model, usage },
});
const totals = (calls: number, costUSD: number) => ({
  inputTokens: 100 * calls,
  outputTokens: 50 * calls,
  cacheReadInputTokens: 300 * calls,
  cacheCreationInputTokens: 20 * calls,
  costUSD,
});
const brief = (rows) => rows.map(({ name, tokens, dollars }) => [name, tokens, dollars]);

function claudeChat(t) {
  const repo = calc(t);
  const transcript = join(repo.scratch, "elsewhere", "s1.jsonl");
  const hook = (event: string) =>
    repo.pipe(JSON.stringify({ cwd: repo.dir, session_id: "s1", transcript_path: transcript }), "hook", event);
  return { ...repo, chat: repo.at(".", { CLAUDECODE: "1", CLAUDE_CODE_SESSION_ID: "s1" }), transcript, hook };
}

test("subagent files, cache fields and repeated rows add up to the host's totals, which outlast the transcript", (t) => {
  const repo = claudeChat(t);
  const rows = [
    prompt("Tidy"),
    reply("a", "opus", { ...USAGE, output_tokens: 1 }),
    reply("a"),
    reply("a"),
    reply("oops", "<synthetic>"),
  ];
  repo.chat.json(0, "run", "start", "--objective", "Tidy");
  assert.deepEqual(repo.json(0, "report").totals.unknown, ["tokens", "dollars"]);
  repo.write({
    "../elsewhere/s1.jsonl": `${asLines(rows)}{"type":"assistant","message":{"usage"\n`,
    "../elsewhere/s1/subagents/agent-x.jsonl": asLines([
      prompt("lh lane brief --id api"),
      reply("b", "haiku"),
      reply("b", "haiku"),
    ]),
    "../elsewhere/s1/subagents/agent-x.meta.json": '{"agentType":"lh:builder"}',
  });
  repo.hook("Stop");
  assert.match(repo.lh("report").stdout, /Tokens: 940; 840 in \(cache: 600 read, 40 written\), 100 out\nCost: unknown/);

  // The host also made a request that it does not list.
  repo.write({
    "../elsewhere/s1.jsonl": asLines([
      ...rows,
      { type: "cost-state", modelUsage: { opus: totals(1, 0.5), haiku: totals(2, 0.25) } },
    ]),
  });
  repo.hook("SessionEnd");
  repo.write({ "../elsewhere/s1.jsonl": "" });
  assert.equal(repo.json(0, "report").totals.tokens, 1410);
  rmSync(join(repo.scratch, "elsewhere"), { recursive: true });
  const report = repo.json(0, "report");
  assert.deepEqual([report.totals.tokens, report.totals.dollars, report.totals.unknown], [1410, 0.75, []]);
  assert.deepEqual(brief(report.agents), [
    ["main", 470, 0.5],
    ["builder", 470, 0.125],
    ["host", 470, 0.125],
  ]);
  assert.deepEqual(brief(report.lanes.filter(({ name }) => name === "api")), [["api", 470, 0.125]]);
});

test("a model whose price the host does not know costs an unknown amount", (t) => {
  const repo = claudeChat(t);
  repo.chat.json(0, "run", "start", "--objective", "Tidy");
  const rows = [prompt("Tidy"), reply("a"), { type: "cost-state", modelUsage: { opus: totals(1, 0) } }];
  repo.write({ "../elsewhere/s1.jsonl": asLines(rows) });
  repo.hook("SessionEnd");
  assert.match(repo.lh("report").stdout, /^Cost: unknown$/m);
});

test("a session's runs each get their own turns, and chat before and after them goes to neither", (t) => {
  const repo = claudeChat(t);
  const rows = [prompt("Hello"), reply("chat")];
  const runs = [1, 2].map((size) => {
    repo.git("status");
    rows.push(prompt("Tidy"), reply(`start ${size}`));
    const { id } = repo.chat.json(0, "run", "start", "--objective", "Tidy");
    if (size === 2) rows.push(prompt("Go on"), reply("more"));
    repo.chat.json(0, "run", "end");
    rows.push(reply(`end ${size}`));
    return id;
  });
  repo.git("status");
  rows.push(prompt("What did that cost?"), reply("later"));
  repo.chat.json(0, "run", "show", runs[0]);
  repo.write({ "../home/.claude/projects/any/s1.jsonl": asLines(rows) });

  const reports = runs.map((run) => repo.json(0, "report", run));
  assert.deepEqual(
    reports.map((report) => [report.totals.tokens / 470, report.sessions[0].tokensElsewhere / 470]),
    [
      [2, 5],
      [3, 4],
    ],
  );
});

test("a Copilot session that has only running totals is counted once across a resume, and its cost is unknown", (t) => {
  const repo = calc(t);
  repo.at(".", { COPILOT_CLI: "1", COPILOT_AGENT_SESSION_ID: "s1" }).json(0, "run", "start", "--objective", "Tidy");
  const shutdown = (calls: number) => ({
    type: "session.shutdown",
    timestamp: new Date(Date.now() + calls).toISOString(),
    data: {
      modelMetrics: {
        gpt: { usage: { inputTokens: 1000 * calls, outputTokens: 50 * calls, cacheReadTokens: 200 * calls } },
      },
    },
  });
  repo.write({ "../home/.copilot/session-state/s1/events.jsonl": asLines([shutdown(2), shutdown(3)]) });
  assert.match(
    repo.lh("report").stdout,
    /Tokens: 3,150; 3,000 in \(cache: 600 read, unknown written\), 150 out\nCost: unknown/,
  );
});

test("totals that name a model differently, or begin again, count nothing twice", () => {
  const call = (at: number) => ({ id: String(at), at, model: "opus-2026", input: 10, output: 1 });
  const checkpoint = (until: number, calls: number) => ({
    until,
    models: { "opus[1m]": { input: 10 * calls, output: calls, dollars: calls } },
  });
  const calls = reconcile([1, 2, 4, 6].map(call), [checkpoint(3, 2), checkpoint(5, 1)], 9);
  assert.deepEqual(
    calls.map(({ input, dollars }) => [input, dollars]),
    [
      [10, 1],
      [10, 1],
      [10, 1],
      [10, undefined],
    ],
  );
});
