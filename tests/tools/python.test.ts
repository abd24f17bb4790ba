import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { checked, found, listed, TOUCH } from "./checked.ts";

const SUITE = `import pytest
from calc import add

def test_old():
    assert False

class TestAdd:
    @pytest.mark.parametrize("n", [1])
    def test_adds(self, n):
        assert add(n, 2) == 3

@pytest.mark.xfail
def test_later():
    assert False
`;
const ADD = "def add(a, b):\n    return a + b\n";
const FILES = { "test_calc.py": SUITE, "calc.py": ADD, Makefile: "PY = python\ntest:\n\t@$(PY) -m pytest -q -x\n" };
const NAMES = [
  "fail test_calc.py test_old",
  "pass test_calc.py TestAdd > test_adds[1]",
  "skip test_calc.py test_later",
];

for (const command of ["make test", "pytest -n 2", "PYTHONPATH=. pytest"]) {
  test(`${command} names every test, leaves no litter, and only a new failure counts`, (t) => {
    const repo = checked(t, command, FILES);
    repo.write(TOUCH);
    assert.deepEqual(listed(repo.result(0)), NAMES);
    assert.equal(repo.git("status", "--porcelain"), "?? README.md");
    repo.write({ "calc.py": ADD.replace("+", "-") });
    assert.match(found(repo.json(1, "check")), /^test_calc.py:\d+ TestAdd > test_adds\[1\]: assert -1 == 3.*$/);
  });
}

test("a collection error and an exit from within are crashes", (t) => {
  const repo = checked(t, "pytest", { "test_a.py": "\nimport nowhere\n" });
  repo.write(TOUCH);
  assert.match(found(repo.json(1, "check")), /^test_a.py:2 crashed: ModuleNotFoundError.*nowhere'$/);
  for (const leave of ["os._exit(0)", "pytest.exit('bye', 0)"]) {
    repo.write({ "test_a.py": `import os, pytest\ndef test_a():\n    ${leave}\n` });
    assert.match(found(repo.json(1, "check")), /ended before its report/, leave);
  }
});

test("a failed subtest fails its test, and a run that a test starts is not counted", (t) => {
  const suite = `import subprocess, unittest
def test_nested():
    assert subprocess.run(["pytest", "red.py"]).returncode == 1
class Cases(unittest.TestCase):
    def test_each(self):
        for n in (0, 1):
            with self.subTest(n):
                self.assertTrue(n)
`;
  const repo = checked(t, "pytest", { "test_a.py": suite, "red.py": "def test_red():\n    assert 0\n" });
  assert.deepEqual(listed(repo.result(1)), ["fail test_a.py Cases > test_each", "pass test_a.py test_nested"]);
});

test("python without pytest is unjudged", (t) => {
  assert.match(found(checked(t, "python -S -m pytest", FILES).json(2, "check")), /not found.*No module named pytest/);
});

for (const venv of [".venv", "../venv"]) {
  test(`the base and a lane run their own code, not the checkout's editable install in ${venv}`, (t) => {
    const files = { "tests/test_calc.py": SUITE, "src/calc.py": ADD, ".gitignore": ".venv\n" };
    const python = venv === ".venv" ? ".venv/bin/python" : '"$OUTER/bin/python"';
    const made = checked(t, `${python} -m pytest`, files);
    const repo = made.root.at(".", { ...made.env, OUTER: join(made.dir, venv) });
    const run = (program: string, ...args: string[]) =>
      execFileSync(program, args, { cwd: repo.dir, env: repo.env, encoding: "utf8" }).trim();
    run("python", "-m", "venv", "--without-pip", "--system-site-packages", venv);
    const site = run(join(repo.dir, venv, "bin", "python"), "-c", "import site; print(site.getsitepackages()[0])");
    writeFileSync(join(site, "__editable__.calc.pth"), `${join(repo.dir, "src")}\n`);
    const lane = made.root.at(repo.json(0, "lane", "create", "--id", "one", "--scope", "**").path, repo.env);

    for (const place of [lane, repo]) {
      place.write({ "src/calc.py": ADD.replace("+", "-") });
      assert.match(found(place.json(1, "check", "--force")), /test_adds/);
    }
  });
}

test("tests that need an ignored file say so first, and none is taken for renamed", (t) => {
  const suite = 'import made, pytest\n\n@pytest.mark.parametrize("n", [1, 2])\ndef test_size(n):\n    assert n\n';
  const repo = checked(t, "python -m pytest", { ".gitignore": "made.py\n", "made.py": "v = 1\n", "test_a.py": suite });
  repo.write({ "test_a.py": `${suite}\ndef test_more():\n    assert made.v\n` });
  const { notes } = repo.json(0, "check");
  assert.match(notes[0], /cannot load in a fresh copy/);
  assert.doesNotMatch(notes.join(), /renamed/);
});
