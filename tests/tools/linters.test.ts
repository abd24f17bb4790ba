import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { scripts } from "../support/calc.ts";
import { checked, found, TOUCH } from "./checked.ts";

const TSCONFIG = { "tsconfig.json": '{ "compilerOptions": { "noEmit": true, "types": [], "lib": ["es5"] } }' };
const ESLINT = { "eslint.config.js": 'module.exports = [{ rules: { "no-debugger": "error", "no-var": "warn" } }];' };
const BIOME = { "biome.json": "{}" };
const TYPE_ERROR = "Math.abs('');\n";
const CASES: [command: string, extension: string, bad: string, rule: string, files?: Record<string, string>][] = [
  ["tsc", "ts", TYPE_ERROR, "TS2345", TSCONFIG],
  ["tsc --pretty", "ts", TYPE_ERROR, "TS2345", TSCONFIG],
  ["eslint .", "js", "debugger;\n", "no-debugger", ESLINT],
  ["biome lint", "js", "debugger;\n", "lint/suspicious/noDebugger", BIOME],
  ["biome ci --formatter-enabled=false", "js", "debugger;\n", "lint/suspicious/noDebugger", BIOME],
  ["ruff check", "py", "print(nowhere)\n", "F821"],
  ["ruff check --output-format concise", "py", "print(nowhere)\n", "F821"],
];

for (const [command, extension, bad, rule, files] of CASES) {
  test(`${command}: old findings may move to other lines and a renamed file, and one more fails`, (t) => {
    // More than Biome shows unasked.
    const old = bad.repeat(25);
    const repo = checked(t, "npm run lint", { ...scripts({ lint: command }), ...files, [`a.${extension}`]: old });
    rmSync(join(repo.dir, `a.${extension}`));
    repo.write({ [`b.${extension}`]: `\n\n${old}` });
    const { lint, versions } = repo.result(0);
    assert.equal(lint.length, 25);
    assert.match(versions[command.split(" ")[0]], /^\d+\.\d+/);

    repo.write({ [`b.${extension}`]: old + bad });
    assert.match(found(repo.json(1, "check")), new RegExp(`^b.${extension}:26 ${rule}: .+$`));
  });
}

test("a warning blocks only where the linter is told to fail on it", (t) => {
  for (const [command, status] of [
    ["eslint .", 0],
    ["eslint . --max-warnings 0", 1],
  ] as const) {
    const repo = checked(t, command, { ...ESLINT, "a.js": "debugger;\n" });
    repo.write({ "b.js": "var b;\n" });
    repo.json(status, "check");
  }
});

test("findings that the tool did not show or did not look for excuse nothing", (t) => {
  const capped = checked(t, "biome lint --max-diagnostics=1", { ...BIOME, "a.js": "debugger;\ndebugger;\n" });
  const unparsed = checked(t, "tsc", { ...TSCONFIG, "a.ts": "let a = ;\n" });
  capped.write(TOUCH);
  unparsed.write({ "b.ts": TYPE_ERROR });
  assert.match(found(capped.json(1, "check")), /biome counted 2 findings, and lh could read 1/);
  assert.match(found(unparsed.json(1, "check")), /tsc checks no types after TS1109/);
  const badTag = checked(t, "tsc --jsx preserve", { ...TSCONFIG, "a.tsx": "export const a = <p>></p>;\n", "b.ts": "" });
  badTag.write({ "b.ts": TYPE_ERROR });
  assert.match(found(badTag.json(1, "check")), /tsc checks no types after TS1382/);
});

test("an old finding is excused in any link of a chain, and a new one in another link is not", (t) => {
  for (const command of ["tsc && eslint .", "eslint . && tsc"]) {
    const repo = checked(t, command, { ...TSCONFIG, ...ESLINT, "a.js": "debugger;\n", "b.ts": "" });
    repo.write(TOUCH);
    repo.json(0, "check");
    repo.write({ "b.ts": 'export const b: number = "";\n' });
    assert.match(found(repo.json(1, "check")), /b.ts:1 TS2322/);
  }
});

test("a SARIF report is read", (t) => {
  const run = "ruff check --output-format sarif --output-file out.sarif";
  const repo = checked(t, run, { "a.py": "print(old)\n" }, { report: ["*.sarif"] });
  repo.write({ "a.py": "\nprint(old)\nprint(new)\n" });
  assert.equal(found(repo.json(1, "check")), "a.py:3 F821: Undefined name `new`");
});
