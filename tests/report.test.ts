import assert from "node:assert/strict";
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, mkdirSync, readFileSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { test } from "node:test";
import { promisify } from "node:util";
import { BROKEN_ADD, calc, config, MUL, openLane, SPEC, specified } from "./support/calc.ts";
import { markedUpRun } from "./support/marked-up.ts";
import { started, TOKEN } from "./support/memory.ts";
import { CLI } from "./support/project.ts";
import { plannedLanes, worker } from "./support/stress.ts";

const stepsOf = ({ steps }) =>
  steps.map(({ lane = "run", step, status, times }) => `${lane} ${step} ${status} ${times}`);

/** The fields of a protobuf message by number, each a list of bytes or of numbers. */
function fieldsOf(bytes: Buffer) {
  const fields = {};
  let at = 0;
  const varint = () => {
    let value = 0;
    for (let scale = 1; ; scale *= 128) {
      value += (bytes[at] & 127) * scale;
      if (bytes[at++] < 128) return value;
    }
  };
  while (at < bytes.length) {
    const key = varint();
    const length = { 1: () => 8, 2: varint, 5: () => 4 }[key & 7]?.();
    fields[key >> 3] = [...(fields[key >> 3] ?? []), length === undefined ? varint() : bytes.subarray(at, at + length)];
    at += length ?? 0;
  }
  return fields;
}

function spansIn(request: Buffer) {
  const scope = fieldsOf(fieldsOf(fieldsOf(request)[1][0])[2][0]);
  return scope[2].map(fieldsOf).map((span) => ({
    trace: span[1][0].toString("hex"),
    id: span[2][0].toString("hex"),
    parent: span[4]?.[0].toString("hex"),
    name: String(span[5][0]),
    attributes: Object.fromEntries(
      span[9].map(fieldsOf).map((pair) => [String(pair[1][0]), String(Object.values(fieldsOf(pair[2][0]))[0])]),
    ),
  }));
}

test("a planned run is reported, journalled and traced, and its markup stays text", async (t) => {
  const repo = markedUpRun(t);

  await t.test("the report has its attempts, failures and steps, and calls unreported usage unknown", () => {
    const report = repo.json(0, "report");
    assert.deepEqual(
      report.lanes.map(({ name, status, attempts }) => [name, status, attempts]),
      [
        ["mul", "merged", 2],
        ["sub", "merged", 1],
      ],
    );
    assert.deepEqual(report.phases.map(({ name }) => name).sort(), ["build", "check", "merge", "review", "set up"]);
    assert.deepEqual([report.totals.tokens, report.totals.dollars, report.failures.length], [null, null, 1]);
    assert.deepEqual(
      stepsOf(report).filter((step) => /build|review|scribe/.test(step)),
      ["mul build ran 2", "mul review ran 1", "sub build ran 1", "sub review ran 1", "run scribe skipped 0"],
    );
    assert.match(repo.lh("report").stdout, /^Tokens: unknown\nCost: unknown$/m);
  });

  await t.test("the journal that it commits says what was asked, decided, built and proved", () => {
    const journal = repo.git("show", `${repo.branch}:.agents/runs/${repo.run}/journal.md`);
    assert.equal(repo.lh("report", "--journal").stdout.trim(), journal);
    assert.match(
      journal.replaceAll("\n  ", " "),
      /Asked.*Decided.*Test approved the spec.*Division: no.*Built.*mul \(merged, after 1 failed attempt\): Multiply. Changed: src\/mul.js.*Proved.*AC1: .*multiplies. Met by the test.*AC3: .*says the reviewer/s,
    );
    assert.doesNotMatch(journal, /<|[^\\][[*]/);
  });

  await t.test("the page and the board hold no markup or escape of the user's", () => {
    repo.json(0, "report", "--html", "../page.html");
    const page = repo.read("../page.html");
    assert.ok(page.match(/&lt;img src=x onerror=&quot;/g).length >= 5 && !page.includes("<img"));
    assert.doesNotMatch(page, /<script|https?:|url\(/);
    assert.doesNotMatch(repo.lh("report", "--board").stdout + repo.lh("report").stdout, /[^\P{Cc}\n]/u);
    assert.match(repo.json(2, "report", "--html", "README.md").error, /not a page's name/);
  });

  await t.test("each commit leads to its run, receipt and approver, and a clone still knows them", () => {
    const commits = repo.git("rev-list", `main..${repo.branch}`).split("\n");
    const traced = commits.map((commit) => repo.json(0, "report", commit));
    assert.ok(
      commits.length >= 7 &&
        traced.every(({ run, receipt, approvers }) => run === repo.run && receipt && approvers.join() === "Test"),
    );
    assert.deepEqual(
      traced
        .filter(({ coversCommit }) => !coversCommit)
        .map(({ commit }) => repo.git("log", "-1", "--format=%s", commit)),
      ["Specify ops"],
    );
    repo.git("clone", "-q", "--branch", repo.branch, ".", "../clone");
    assert.match(
      repo.at("../clone").lh("report", "HEAD").stdout,
      /Run: ops-\w+\nReceipt: \w+, not in this clone; pass\nApproved by: Test/,
    );
    assert.match(repo.json(2, "report", "main").error, /lh did not make/);
  });

  await t.test("what --write saves does not stop the branch from merging", () => {
    assert.match(repo.lh("report", "--write").stdout, /report.md\n.*board.md\n.*keeps its own journal.md/);
    repo.git("merge", "-q", repo.branch);
    assert.match(repo.read(`.agents/runs/${repo.run}/board.md`), /^# Board\n\n```text\nRun ops/);
  });

  await t.test("--otlp sends one trace, the same each time, and says why when it cannot", async () => {
    repo.json(0, "run", "event", "--run", repo.run, "--name", "ask", "--operation", "chat", "--input-tokens", "300");
    const received = [];
    const server = createServer(async (request, response) => {
      received.push({
        path: request.url,
        type: request.headers["content-type"],
        spans: spansIn(await buffer(request)),
      });
      response
        .writeHead(received.length === 3 ? 401 : 200, received.length === 4 ? { "content-type": "text/html" } : {})
        .end();
    });
    await once(server.listen(0, "127.0.0.1"), "listening");
    const send = () => started(repo, ["report", "--otlp", `http://127.0.0.1:${server.address().port}`]);
    const [{ otlp }, , { error }, page] = [await send(), await send(), await send(), await send()];
    server.close();

    const [{ path, type, spans }, again] = received;
    assert.deepEqual(
      [path, type, again.spans, spans.length],
      ["/v1/traces", "application/x-protobuf", spans, otlp.spans],
    );
    assert.ok(
      spans.every(
        ({ trace, parent }, at) => trace === otlp.traceId && (at === 0 || spans.some(({ id }) => id === parent)),
      ),
    );
    assert.equal(spans.filter(({ attributes }) => attributes["gen_ai.agent.name"] === "builder").length, 3);
    assert.equal(spans.find(({ name }) => name === "ask").attributes["gen_ai.usage.input_tokens"], "300");
    assert.match(error, /did not take the trace: 401/);
    assert.match(page.error, /did not take the trace: it answered with a web page/);
  });
});

test("the board follows lanes until the run ends, and a review that never ran shows", async (t) => {
  const repo = plannedLanes(t, [{ id: "a" }, { id: "b", dependsOn: ["a"] }]);
  const watch = spawn(process.execPath, [CLI, "report", "--board", "--watch"], { cwd: repo.dir, env: repo.env });
  const boards = buffer(watch.stdout);
  await started(repo, ["drive", "--worker", worker(2)]);

  assert.match(String(await boards), /a +builder working +1 .*\nb +waiting[\s\S]*, done: [\s\S]*b +merged +1 /);
  assert.match(
    repo.lh("report").stdout,
    /- a \(merged, 1 attempt\): build, check, review SKIPPED \(the config says never\), merge/,
  );
});

test("an escalated lane shows on the board, and its failure is counted for each attempt", (t) => {
  const repo = calc(t);
  repo.json(
    3,
    "drive",
    "Tidy",
    "--worker",
    `node -e "fs.writeFileSync('src/add.js', atob('${btoa(BROKEN_ADD["src/add.js"])}'))"`,
  );
  assert.match(repo.lh("report", "--board").stdout, /task +escalated +3 .*\nA person is needed.*lh next --run/);
  assert.match(
    repo.lh("report", "--journal").stdout.replaceAll("\n  ", " "),
    /Last failure: test.add.test.js\S* adds two/,
  );
  assert.match(repo.lh("report").stdout, /- 3× test\/add.test.js adds two numbers/);
});

test("the journal keeps code and tables readable, and --write keeps what the scribe added", (t) => {
  const repo = specified(t, config({ review: "never" }), [
    { id: "mul", scope: ["src/**", "test/**"], criteria: ["AC1"] },
  ]);
  repo.write({
    [SPEC]: '---\nscope: ["src/**", "test/**"]\n---\n# Multiply.\n- [ ] AC1: It multiplies. (test: multiplies)\n',
    ".agents/specs/ops/decisions.md": "| Q | A |\n|---|---|\n| Type | `Map<a, b>` |\n\nSee https://example.com/a_b.\n",
  });
  const { run } = repo.json(0, "approve", "--plan", "ops");
  openLane(repo, "mul", "--run", run).write(MUL);
  repo.json(0, "check", "--lane", "mul");
  repo.json(0, "lane", "merge", "--id", "mul");
  const journal = /^Journal: (.*)/m.exec(repo.json(0, "run", "brief").brief)[1];
  appendFileSync(journal, "\n## Notes\n\nMine.\n");
  repo.json(0, "report", "--write");
  assert.match(
    readFileSync(journal, "utf8"),
    /^# Multiply\n.*\n- Type; `Map<a, b>`\n- See `https:..example.com.a_b`\.\n.*Mine\.\n$/s,
  );
  assert.match(repo.lh("report").stdout, /scribe \(not by the scribe\)/);
  repo.json(0, "run", "event", "--input-tokens", "5", "--duration-ms", "99999999999");
  const { totals, elapsedMs } = repo.json(0, "report");
  assert.ok(totals.unknown.includes("tokens") && totals.ms < elapsedMs + 5000);
});

test("32 writers lose no event, a torn line costs no other, and events use the GenAI names", async (t) => {
  const repo = calc(t);
  const { id } = repo.json(0, "run", "start", "--objective", "Count");
  const events = join(repo.dir, ".git/lh/runs", id, "events.ndjson");
  const flags =
    `--type llm --status error --agent builder --lane api --model m --operation chat --input-tokens 1000 --output-tokens 1 --duration-ms 5 --exit-code -1`.split(
      " ",
    );
  const write = async (_, at: number) => {
    await promisify(execFile)(
      process.execPath,
      [CLI, "run", "event", "--name", "call", ...flags, "--attrs", JSON.stringify({ at, said: TOKEN })],
      { cwd: repo.dir, env: repo.env },
    );
    if (at % 8 === 0) appendFileSync(events, '\n{"v":1,"type":"llm","gen_ai.usage.inp');
  };
  await Promise.all(Array.from({ length: 32 }, write));

  const { totals, agents, models, lanes, failures } = repo.json(0, "report");
  assert.deepEqual(
    [totals.inputTokens, totals.outputTokens, totals.cacheReadTokens, totals.unknown],
    [32_000, 32, null, ["dollars"]],
  );
  assert.deepEqual(
    [agents, models, lanes].map(([{ name, tokens }]) => `${name} ${tokens}`),
    ["builder 32032", "m 32032", "api 32032"],
  );
  assert.deepEqual(failures, [{ failure: "call (reported)", times: 32 }]);
  const event = repo.json(0, "run", "show").events.find(({ type }) => type === "llm");
  assert.deepEqual(
    [event["gen_ai.operation.name"], event["gen_ai.request.model"], event.exit_code, event.attrs.said],
    ["chat", "m", -1, "[secret]"],
  );

  rmSync(events);
  mkdirSync(events);
  repo.json(0, "check");
  assert.equal(repo.json(0, "run", "end").outcome, "done", "work goes on when no event can be written");
});

test("--write into an open run's work says that it needs another check", (t) => {
  const repo = calc(t);
  repo.json(0, "run", "start", "--objective", "Tidy");
  const { stdout, stderr } = repo.lh("report", "--write");
  assert.match(stdout + stderr, /needs another lh check/);
});
