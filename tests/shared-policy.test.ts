import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import { test } from "node:test";
import { assertError, calc, config, messages, script, source } from "./support/calc.ts";
import { sharedPolicy } from "./support/policy.ts";

const NUMERALS = source("add", "Number(a) + b");

test("a shared policy adds its checks and rules, is named in the receipt, and is fetched once", (t) => {
  const repo = calc(t);
  const policy = sharedPolicy(repo, {
    protect: ["README.md"],
    graph: { rules: [{ name: "alone", from: "src", forbid: "test" }] },
  });
  repo.commit(config({ extends: policy.source }));
  assert.match(messages(repo.json(1, "check")), /numerals must add/);
  rmSync(policy.dir, { recursive: true });

  repo.write(NUMERALS);
  const receipt = repo.json(0, "check");
  assert.deepEqual(receipt.extends, { source: policy.source, commit: policy.commit });
  assert.deepEqual(
    receipt.checks.map(({ name }) => name),
    ["test", "shared test"],
  );
  repo.write({ "README.md": "mine", "src/up.js": 'require("../test/add.test.js");' });
  assert.match(messages(repo.json(1, "check")), /alone.*\nREADME.md a protected file changed/);
  assert.equal(repo.json(1, "graph").violations[0].rule, "alone");
});

test("a policy's exclusions take nothing from the project's own rules", (t) => {
  const repo = calc(t, NUMERALS);
  repo.commit(config({ extends: sharedPolicy(repo, { protect: ["db", "!**/*.md"] }).source, protect: ["README.md"] }));
  repo.write({ "README.md": "mine" });
  repo.json(3, "check");
});

test("work cannot drop or swap the policy that judges it, nor outspend its limits", (t) => {
  const repo = calc(t);
  repo.commit(config({ extends: sharedPolicy(repo, { limits: { attempts: 1 } }).source }));
  const { steps } = repo.json(
    3,
    "drive",
    "Tidy",
    "--worker",
    script(repo, "worker", 'write({ "a.txt": "" });').command,
  );
  assert.match(steps[0].why, /limit of 1 attempts/);
  for (const swapped of [undefined, "../nowhere#v1"]) {
    repo.write(config({ extends: swapped }));
    assert.match(messages(repo.json(1, "check")), /numerals must add.*changes the config/s);
  }
});

test("a policy that cannot be had judges nothing, and says why", (t) => {
  const repo = calc(t, NUMERALS);
  const policy = sharedPolicy(repo, { sandbox: {} });
  for (const [given, why] of [
    [policy.dir, /must be <git url>#<tag>/],
    [`${policy.dir}#${policy.git("branch", "--show-current")}`, /cannot be fetched/],
    ["../policy#v1", /sandbox: unknown key/],
  ]) {
    repo.commit(config({ extends: given }));
    assertError(repo.lh("check"), 2, why);
  }
});

test("a tag that was mistyped can be corrected, with a person's approval", (t) => {
  const repo = calc(t, NUMERALS);
  const policy = sharedPolicy(repo);
  repo.commit(config({ extends: `${policy.source}0` }));
  repo.json(2, "check");
  repo.write(config({ extends: policy.source }));
  assert.match(messages(repo.json(3, "check")), /changes the config.*\n.*cannot be fetched/);
  repo.json(0, "approve", "--held");
  assert.equal(repo.json(0, "check").extends.commit, policy.commit);
});
