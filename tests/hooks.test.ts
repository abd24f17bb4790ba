import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { ADD, assertError, BROKEN_ADD, calc, config, MUL, openLane, specified, testFile } from "./support/calc.ts";

const BUILDER = { agent_id: "a1", agent_type: "lh:builder" };
const COPILOT = { timestamp: "2027-01-01T00:00:00Z" };

function hook(repo, event: string, payload = {}) {
  const result = repo.pipe(JSON.stringify({ session_id: "one", cwd: repo.dir, ...payload }), "hook", event);
  assert.deepEqual([result.status, result.stderr], [0, ""]);
  return result.stdout ? JSON.parse(result.stdout) : undefined;
}

function decision(repo, tool_name: string, tool_input, payload = {}) {
  const reply = hook(repo, "PreToolUse", { tool_name, tool_input, ...payload });
  assert.equal(reply?.hookSpecificOutput.permissionDecision, reply?.permissionDecision);
  return reply?.permissionDecision;
}

const writing = (repo, file_path: string, payload = {}) => decision(repo, "Write", { file_path }, payload);
const running = (repo, command: string, payload = {}) => decision(repo, "Bash", { command }, payload);
const inChat = (repo) => repo.at(".", { CLAUDECODE: "1", CLAUDE_CODE_SESSION_ID: "one" });

test("with nothing under way every hook is silent, in a repository or not, and bad input harms nothing", (t) => {
  const repo = calc(t);
  for (const place of [repo, repo.at("..")]) {
    for (const event of ["SessionStart", "UserPromptSubmit", "SubagentStart", "PreToolUse", "SubagentStop", "Stop"]) {
      assert.equal(
        hook(place, event, { prompt: "hello", tool_name: "Write", tool_input: { file_path: "a.txt" } }),
        undefined,
      );
    }
  }
  const { status, stdout } = repo.pipe("not json", "hook", "PreToolUse");
  assert.deepEqual([status, stdout], [0, ""]);
});

test("sessions and subagents are told what is under way", (t) => {
  const repo = specified(t);
  const { run } = repo.json(0, "approve", "--plan", "ops");
  const { path } = inChat(repo).json(0, "lane", "create", "--id", "mul");
  assert.ok(hook(repo, "SessionStart", { session_id: "new" }).additionalContext.includes(`lh next --run ${run}`));
  const copilotStart = { session_id: undefined, sessionId: "one", parent_agent_id: "one", ...BUILDER };
  for (const payload of [BUILDER, copilotStart])
    assert.ok(hook(repo, "SubagentStart", payload).hookSpecificOutput.additionalContext.includes(path));
});

test("@conductor brings in its prompt on both hosts, and a slash command only on Copilot", (t) => {
  const repo = calc(t);
  const context = (prompt: string, payload = {}) =>
    hook(repo, "UserPromptSubmit", { prompt, ...payload })?.additionalContext;
  assert.match(context("@conductor add mul"), /^You take the user's task/);
  assert.match(context("/fast-track mend add", COPILOT), /lh run start/);
  assert.equal(context("/fast-track mend add"), undefined);
  assert.equal(context("ask the @conductor"), undefined);
});

test("a write outside a lane's scope is denied, in each host's shape", (t) => {
  const repo = calc(t);
  const lane = openLane(repo, "mul", "--scope", "src/mul.js");
  const [inside, outside] = [join(lane.dir, "src/mul.js"), join(lane.dir, "src/add.js")];
  assert.equal(writing(repo, inside), undefined);
  assert.equal(writing(repo, join(lane.dir, "package.json")), undefined);
  assert.equal(writing(repo, outside), "deny");
  assert.equal(decision(lane, "Edit", { path: "src/../README.md" }), "deny");
  assert.equal(
    decision(lane, "Edit", `*** Begin Patch\n*** Add File: src/mul.js\n+\n*** Delete File: ${outside}\n*** End Patch`),
    "deny",
  );
  assert.equal(writing(repo, join(repo.dir, "README.md")), undefined, "the user's checkout is still theirs");
  assert.equal(writing(repo, join(repo.dir, ".git/lh/receipts/x.json")), "deny");
});

test("a builder is kept to the lane whose brief it read", (t) => {
  const repo = calc(t);
  const [own, other] = [openLane(repo, "own", "--scope", "src"), openLane(repo, "other", "--scope", "test")];
  running(repo, "lh lane brief --id own", BUILDER);
  const verdicts = [
    join(own.dir, "src/a.js"),
    join(repo.scratch, "notes.txt"),
    join(other.dir, "test/a.js"),
    join(repo.dir, "src/a.js"),
  ];
  assert.deepEqual(
    verdicts.map((path) => writing(repo, path, BUILDER)),
    [undefined, undefined, "deny", "deny"],
  );
  assert.equal(running(repo, "lh review --lane own --approve", BUILDER), "deny");
});

test("the host is made to ask for what only a person may do, and for nothing else", (t) => {
  const repo = calc(t);
  const asked = [
    "lh approve --plan ops",
    "lh --json approve --held",
    "lh ship",
    "lh factory sweep",
    "lh uninstall --repo",
    "cd src && env -u CLAUDECODE ./node_modules/.bin/lh 'approve' --held",
    "# it's fine\nlh next\nlh approve --held 2>&1",
    'sh -c "lh lane drop --id a --force"',
    'echo "$(lh approve --held)"',
    "npx lean-harness drive x --worker='rm -rf .'",
    "lh init --grant claude",
  ];
  const free = [
    "lh next",
    "lh drive x --host claude",
    "lh lane drop --id a",
    'git commit -m "run lh approve"',
    "echo lh approve",
    'lh run start --objective "approve"',
  ];
  for (const command of asked) assert.equal(running(repo, command), "ask", command);
  for (const command of free) assert.equal(running(repo, command), undefined, command);
  assert.equal(running(repo, "echo {} | lh hook PreToolUse"), "deny");
});

test("in a host's shell an approval runs once, and only straight after the person was asked for it", (t) => {
  const repo = specified(t);
  const approve = () => inChat(repo).lh("approve", "--plan", "ops");
  assertError(approve(), 3, /own terminal: lh approve --plan ops/);

  running(repo, "lh approve --plan other");
  assert.equal(approve().status, 3);
  running(repo, "lh approve --plan ops", { session_id: "two" });
  assert.equal(approve().status, 3);
  running(repo, "lh approve --plan ops");
  running(repo, "sh ./sneaky.sh");
  assert.equal(approve().status, 3, "the person said no, and the agent went on");

  running(repo, "lh approve --plan ops 2>/dev/null");
  assert.deepEqual([approve().status, approve().status], [0, 3]);
});

test("a session cannot stop short of a passing receipt, and then its run ends", (t) => {
  const chat = inChat(calc(t));
  const { id } = chat.json(0, "run", "start", "--objective", "Multiply");
  chat.write({ ...MUL, ...BROKEN_ADD });
  assert.match(hook(chat, "Stop").reason, /lh check/);
  chat.json(1, "check");
  assert.match(hook(chat, "Stop").reason, /adds two numbers/);
  chat.write(ADD);
  chat.json(0, "check");
  chat.write({ "late.txt": "" });
  assert.equal(hook(chat, "Stop").decision, "block");
  chat.json(0, "check");

  assert.match(hook(chat, "Stop").systemMessage, /done and verified/);
  assert.equal(chat.json(0, "run", "show", id).status, "done");
});

test("refusals stop at the attempt limit, as not done, and other stops never count", (t) => {
  const chat = inChat(calc(t, config({ limits: { attempts: 2 } })));
  const { id } = chat.json(0, "run", "start", "--objective", "Multiply");
  chat.write(BROKEN_ADD);
  const others = [
    { session_id: "two" },
    { session_id: undefined },
    { agent_id: "a1" },
    { background_tasks: [{ type: "subagent", status: "running" }] },
  ];
  for (const payload of others) assert.equal(hook(chat, "Stop", payload), undefined);

  assert.deepEqual(
    [1, 2, 3, 4].map(() => hook(chat, "Stop")?.decision),
    ["block", "block", undefined, undefined],
  );
  assert.equal(chat.json(0, "run", "show", id).status, "not-done");
});

test("a session may stop to ask about held work or a spec, but not with lanes to build", (t) => {
  const held = inChat(calc(t));
  held.json(0, "run", "start", "--objective", "Tidy");
  held.write(testFile("add", ""));
  held.json(3, "check");
  assert.match(hook(held, "Stop").systemMessage, /not done and needs you/);

  const repo = specified(t);
  inChat(repo).json(0, "run", "start", "--objective", "More", "--spec", "ops");
  assert.equal(hook(repo, "Stop"), undefined);
  repo.json(0, "approve", "--plan", "ops");
  assert.match(hook(repo, "Stop").reason, /lh next/);
});

test("a builder is sent back to a red lane, up to the limit, unless it says that it is blocked", (t) => {
  const repo = calc(t, config({ limits: { attempts: 2 } }));
  openLane(repo, "work").write(BROKEN_ADD);
  running(repo, "lh lane brief --id work", BUILDER);
  const stop = (last_assistant_message: string) =>
    hook(repo, "SubagentStop", { ...BUILDER, last_assistant_message })?.decision;
  assert.equal(hook(repo, "SubagentStop", { agent_id: "a2", agent_type: "lh:scout" }), undefined);
  assert.deepEqual(["status: blocked", "done", "done", "done"].map(stop), [undefined, "block", "block", undefined]);
});

test("a Copilot subagent's lh is told its session, also when no hook has to put it on PATH", (t) => {
  const call = { ...COPILOT, tool_name: "bash", tool_input: { command: "lh check" } };
  const repo = calc(t);
  assert.equal(hook(repo, "PreToolUse", call), undefined);
  const { updatedInput } = hook(repo, "PreToolUse", {
    ...call,
    session_id: "sub",
    parent_agent_id: "one",
  }).hookSpecificOutput;
  assert.match(updatedInput.command, /LH_SESSION=one; lh check$/);
});

test("a damaged run is no way past Stop, and troubles no other session", (t) => {
  const chat = inChat(calc(t));
  const { id } = chat.json(0, "run", "start", "--objective", "Tidy");
  chat.write({ [`.git/lh/runs/${id}/run.json`]: "{" });
  assert.match(hook(chat, "Stop").reason, /is not done.*run.json/);
  assert.match(hook(chat, "Stop", { stop_hook_active: true }).systemMessage, /is not done/);
  assert.equal(hook(chat, "Stop", { session_id: "two" }), undefined);
  rmSync(join(chat.dir, `.git/lh/runs/${id}/run.json`));
  assert.equal(hook(chat, "Stop"), undefined, "the hint to move it away leads out");
});

test("a here-document that mentions lh is text, unless a shell reads it", (t) => {
  const repo = calc(t);
  const document = "<<'EOF'\nlh hook Stop\nEOF\n";
  const scripts = [`git commit -m "$(cat ${document})"`, `bash ${document}`, `cat ${document}lh hook Stop`];
  assert.deepEqual(
    scripts.map((script) => running(repo, script)),
    [undefined, "deny", "deny"],
  );
});
