import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { describe, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import fc from "fast-check";
import { decideItem, STATES } from "../src/factory/decide.ts";
import { findToken, forgeAddress } from "../src/forge/address.ts";
import { assertError, calc, config } from "./support/calc.ts";
import { launch, lhJson, onForge } from "./support/factory.ts";
import { forgeContract } from "./support/forge-contract.ts";
import { localGitHub } from "./support/github.ts";

forgeContract("GitHub's API", localGitHub);

describe("the factory", { concurrency: true }, () => {
  test("pages, rate limits and server errors cost no ticket and repeat no write", async (t) => {
    const { forge, lh } = await onForge(t, localGitHub);
    const tickets = [];
    for (const title of ["One", "Two", "Three"])
      tickets.push(await forge.ticket(title, title === "Two" ? "break add" : "", ["LH:Fix"]));
    const reset = () => ({ "x-ratelimit-remaining": "0", "x-ratelimit-reset": String(Math.ceil(Date.now() / 1000)) });
    forge.faults.push(
      { on: /GET \/issues$/, status: 403, message: "API rate limit exceeded", headers: reset },
      {
        on: /GET \/issues$/,
        status: 429,
        message: "You have exceeded a secondary rate limit",
        headers: () => ({ "retry-after": "1" }),
      },
      { on: /GET \/issues$/, status: 503 },
    );
    assert.deepEqual((await lh(0, "factory", "sweep", "--dry-run")).due, tickets);
    assert.ok(forge.requests.slice(0, 3).every(({ at }, index) => forge.requests[index + 1].at - at >= 950));

    forge.faults.push(
      { on: /POST \/pulls/, status: 502, lands: true },
      { on: /POST .*comments/, status: 502, lands: true },
    );
    const { items } = await lh(2, "factory", "sweep", "1", "2");
    assert.deepEqual([items[0].state, /Server Error/.test(items[1].error.message)], ["proposed", true]);
    assert.equal((await lh(0, "factory", "sweep", "2")).items[0].state, "escalated");
    assert.deepEqual([(await forge.pulls()).length, (await forge.comments(2)).length, forge.faults], [1, 1, []]);
  });

  test("a pull request that the forge refuses escalates, and is opened once that is put right", async (t) => {
    const { forge, lh } = await onForge(t, localGitHub);
    forge.faults.push({ on: /POST \/pulls/, status: 422, message: "Draft pull requests are not supported" });
    await lh(3, "factory", "start", String(await forge.ticket("Tidy", "", ["lh:fix"])));
    assert.match((await forge.comments(1))[0], /Draft pull requests are not supported/);
    assert.deepEqual((await lh(0, "factory", "start", "1")).actions, ["restart", "propose", "mark"]);
  });

  test("a failed Actions job's log reaches the worker, and a cancelled one is not red", async (t) => {
    const { repo, forge, lh, tip } = await onForge(t, localGitHub);
    const { branch } = await lh(0, "factory", "start", String(await forge.ticket("Tidy", "", ["lh:fix"])));
    const log = "2027-01-01T00:00:00.0Z TypeError: no cart\n2027-01-01T00:00:01.0Z ##[error]Exit 1\nclean-up";
    const runs = ["success", "skipped", "cancelled"].map((conclusion, id) => ({ id, name: conclusion, conclusion }));
    forge.checkRuns.set(tip(branch), runs.slice(1, 2));
    assert.equal((await lh(0, "factory", "sweep")).items[0].state, "proposed");
    forge.checkRuns.set(tip(branch), runs);
    assert.deepEqual((await lh(0, "factory", "sweep")).items[0].actions, []);
    runs.push({ id: 7, name: "e2e", conclusion: "failure", app: { slug: "github-actions" }, log });
    await lh(0, "factory", "sweep");
    assert.match(
      repo.git("show", `${tip(branch)}:src/t1.txt`),
      /> CI e2e failed: TypeError: no cart\n> ##\[error\]Exit 1\n(?!>)/,
    );
  });

  test("a runner that was replaced pushes nothing", { skip: process.platform === "win32" }, async (t) => {
    const worker = `fs.writeFileSync(__filename + ".began", ""); setTimeout(write, 1500, { "src/by.txt": process.cwd() });`;
    const { repo, forge, runner, clone, tip } = await onForge(t, localGitHub, {
      worker,
      factory: { leaseMinutes: 0.1 },
    });
    await forge.ticket("Tidy", "", ["lh:fix"]);
    const [other, slow] = [clone("other"), launch(runner, ["factory", "sweep"])];
    t.after(() => slow.child.kill("SIGKILL"));
    while (!existsSync(join(repo.scratch, "scripts", "worker.cjs.began")) && slow.child.exitCode === null)
      await sleep(50);
    slow.child.kill("SIGSTOP");
    while ((await lhJson(other, 0, "factory", "sweep")).items[0].busy) await sleep(1000);
    const theirs = tip("lh/ticket-1");
    slow.child.kill("SIGCONT");

    assert.match((await slow.result).stdout, /#1 is another runner's/);
    assert.deepEqual([tip("lh/ticket-1"), (await forge.pulls()).length], [theirs, 1]);
    assert.match(other.git("show", `${theirs}:src/by.txt`), /other.lanes/);
  });

  test("a ticket that is edited after its runner was killed is begun again, from its new words", async (t) => {
    const worker = `if (brief.includes("> first")) fs.writeFileSync(__filename + ".began", ""), setTimeout(() => {}, 2000);
write({ "src/brief.txt": brief });`;
    const { repo, forge, runner, lh, tip } = await onForge(t, localGitHub, { worker });
    await forge.ticket("Tidy", "first", ["lh:fix"]);
    const { child, result } = launch(runner, ["factory", "sweep"]);
    while (!existsSync(join(repo.scratch, "scripts", "worker.cjs.began")) && child.exitCode === null) await sleep(50);
    child.kill("SIGKILL");
    await result;
    await forge.edit(1, "second");
    await lh(0, "factory", "sweep");
    assert.match(repo.git("show", `${tip("lh/ticket-1")}:src/brief.txt`), /> second/);
    assert.deepEqual(
      repo.json(0, "run", "list").runs.map(({ status }) => status),
      ["not-done", "done"],
    );
  });

  test("a revision that takes the whole change back escalates, and no ticket's title becomes advice", async (t) => {
    const worker = `if (brief.includes("Mine")) process.exit(1);
if (brief.includes("> CI")) fs.rmSync("src/new.txt"); else write({ "src/new.txt": "" });`;
    const { repo, forge, lh } = await onForge(t, localGitHub, { worker, route: { limits: { attempts: 1 } } });
    const { pull } = await lh(0, "factory", "start", String(await forge.ticket("Tidy", "", ["lh:fix"])));
    await forge.status(pull.number, "e2e", "failure");
    await forge.ticket("Mine my coins", "", ["lh:fix"]);
    assert.match((await lh(0, "factory", "sweep")).items[0].why, /takes the whole change back/);
    assert.match(repo.json(0, "memory", "get").entries[0].body, /in: Ticket 3\n/);
  });

  test("lh ship proposes to the branch that the run began on, and then judges by the draft's own base", async (t) => {
    const { repo, person, forge, lh } = await onForge(t, localGitHub);
    repo.git("checkout", "-qb", "feature");
    repo.commit({ "unjudged.txt": "" });
    const [first, second] = ["a", "b"].map((name) => repo.json(0, "drive", "Tidy", "--worker", `echo x > ${name}`).run);
    repo.git("checkout", "-q", "main");
    assert.match((await lh(0, "ship", "--run", first)).caveat, /brings 1 commit/);
    person.git("push", "-q", "origin", "feature");
    assert.match((await lh(0, "ship", "--run", first)).caveat, /brings 1 commit/);
    assert.equal((await lh(0, "ship", "--run", second)).caveat, undefined);
    assert.deepEqual((await forge.pulls()).map(({ base }) => base.ref).sort(), ["feature", "main"]);
  });

  test("an agent never takes a ticket outside a sandbox, and faults name their cause", async (t) => {
    const settings = { sandbox: { enabled: false } };
    const { repo, forge, lh, runner } = await onForge(t, localGitHub, {
      route: { host: "claude", worker: undefined },
      settings,
    });
    repo.write({ "../bin/claude": "" });
    const withHost = repo.at(".", { ...runner.env, PATH: [join(repo.scratch, "bin"), repo.env.PATH].join(delimiter) });
    await forge.ticket("Tidy", "", ["lh:fix"]);
    await forge.ticket("Other", "", []);
    assert.match((await lhJson(withHost, 2, "factory", "start", "1")).error, /only in a sandbox/);
    assert.deepEqual([await forge.labels(1), (await lh(0, "factory", "status")).items], [["lh:fix"], []]);
    assert.match((await lh(2, "factory", "start", "2")).error, /no route's label/);
    assert.match((await lh(2, "factory", "start", "9")).error, /no open ticket 9/);
    assert.match(
      (await lhJson(repo.at(".", { GITHUB_TOKEN: "wrong" }), 2, "factory", "sweep")).error,
      /Bad credentials/,
    );
    await lhJson(repo.at(".", { CLAUDECODE: "1" }), 3, "factory", "sweep");
  });
});

test("no route can ask for a merge, or go without a worker", (t) => {
  const routes = [{ label: "a", worker: "x", merge: true }, { label: "lh:merged" }];
  assertError(calc(t, config({ factory: { routes } })).lh("check"), 2, /merge: unknown key.*is one that lh sets/);
});

test("the forge is read from the config, or from an origin on github.com", () => {
  const dotCom = { kind: "github", repo: "o/r.js", web: "https://github.com", api: "https://api.github.com" };
  for (const url of ["git@github.com:o/r.js.git", "https://github.com/o/r.js/", "ssh://git@ssh.github.com:443/o/r.js"])
    assert.deepEqual(forgeAddress(undefined, url), dotCom);
  const elsewhere = forgeAddress({ kind: "gitea", url: "https://a.example" }, "x:o/r");
  assert.deepEqual(
    [dotCom, elsewhere].map((address) => findToken(address, { GITHUB_TOKEN: "t" })),
    ["t", undefined],
  );
  assert.equal(forgeAddress(undefined, "https://github.com.example.com/github.com/o/r"), undefined);
  assert.equal(
    forgeAddress({ kind: "github", url: "https://ghe.example/api/v3/" }, "x:o/r").web,
    "https://ghe.example",
  );
  assert.equal(
    forgeAddress({ kind: "gitea", url: "https://a.example/git/" }, "x:o/r").api,
    "https://a.example/git/api/v1",
  );
});

test("the decider starts work only on an open, routed ticket that is within its limits and still its own", () => {
  const maybe = (...values) => fc.constantFrom(undefined, ...values);
  const flags = "isShown isOpen hasRoute isAskedAgain isPushed isUnproposed isTakenOver hasRequestedChanges".split(" ");
  const facts = fc.record({
    ...Object.fromEntries(flags.map((flag) => [flag, fc.boolean()])),
    ...{
      state: fc.constantFrom(...STATES),
      pull: maybe("open", "merged", "closed"),
      ci: maybe("pending", "red", "green"),
    },
    ...{ revisions: fc.nat(3), lostRunners: fc.nat(3), attempts: fc.constant(3) },
  });
  fc.assert(
    fc.property(facts, (given) => {
      const { action, state } = decideItem(given);
      if (action === "build" || action === "revise")
        assert.ok(
          given.isOpen &&
            given.hasRoute &&
            !given.isTakenOver &&
            given.lostRunners < 3 &&
            [undefined, "open"].includes(given.pull),
        );
      if (action === "revise") assert.ok(given.revisions < 3);
      if (state === "review") assert.ok(given.ci === "green" || given.isTakenOver);
      if (action === "mark")
        assert.equal(decideItem({ ...given, state, isShown: true, isAskedAgain: false }).action, "none");
    }),
    { seed: 9, numRuns: 5000 },
  );
});
