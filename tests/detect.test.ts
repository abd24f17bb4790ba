import assert from "node:assert/strict";
import { test } from "node:test";
import { ADD, BROKEN_ADD, scripts } from "./support/calc.ts";
import { project } from "./support/project.ts";

const WINDOWS = process.platform === "win32";
const PYTHON = WINDOWS ? "python" : "python3";
const PYTEST = "def test_adds():\n    assert 1 + 1 == 2\n";
const UNITTEST = "import unittest\nclass Adds(unittest.TestCase):\n    def test_adds(self): pass\n";
const GO = { "go.mod": "module calc\n" };

const manifest = (fields: object, folder = ".") => ({ [`${folder}/package.json`]: JSON.stringify(fields) });
const member = (name: string, test?: string) => manifest({ name, scripts: { test } }, `packages/${name}`);
const WORKSPACES = { workspaces: ["packages/*"] };

const CASES: [name: string, files: Record<string, string>, checks: Record<string, string>][] = [
  [
    "npm scripts",
    scripts({ test: "jest --watchAll=false", lint: "eslint .", typecheck: "tsc" }),
    { test: "npm test", lint: "npm run lint", types: "npm run typecheck" },
  ],
  [
    "the packageManager field outranks a lockfile",
    { ...manifest({ packageManager: "pnpm@9.0.0", scripts: { test: "vitest" } }), "yarn.lock": "" },
    { test: "pnpm run test" },
  ],
  ["a types script that only checks", scripts({ types: "tsc --noEmit" }), { types: "npm run types" }],
  ["but not one that builds", scripts({ test: "jest", types: "tsc -d" }), { test: "npm test" }],
  ["bun with no script", { ...manifest({}), "bun.lock": "", "a.test.ts": "" }, { test: "bun test" }],
  [
    "watchers and fixers give way, however they are reached",
    scripts({
      test: "ng test",
      "test:ci": "ng test --no-watch",
      lint: "npm run x",
      x: "xo --fix",
      typecheck: "tsc -w",
    }),
    { test: "npm run test:ci" },
  ],
  ["a broken manifest", { "package.json": "{" }, {}],
  [
    "npm workspaces",
    { ...manifest(WORKSPACES), ...member("a", "jest"), ...member("b"), ...member("a/fixture", "jest --watch") },
    { test: "npm run test --workspaces --if-present" },
  ],
  [
    "a workspace that watches is left out",
    { ...manifest(WORKSPACES), ...member("a", "jest"), ...member("b", "jest --watch") },
    { "test:packages/a": "npm run test --workspace packages/a" },
  ],
  [
    "pnpm workspaces",
    {
      "pnpm-workspace.yaml": "packages:\r\n  # all\r\n  - 'packages/*'\r\nother:\r\n  - x\r\n",
      ...member("a", "jest"),
    },
    { test: "pnpm -r --no-bail run test" },
  ],
  [
    "yarn workspaces",
    { ...manifest({ workspaces: { packages: ["packages/*"] } }), "yarn.lock": "", ...member("a b", "jest") },
    { "test:packages/a b": 'yarn --cwd "packages/a b" run test' },
  ],
  [
    "Python tools through uv",
    {
      "uv.lock": "",
      "pyproject.toml":
        "[tool.pytest.ini_options]\n[tool.ruff]\nfix = true\n[tool.mypy]\nfiles = 'a'\n[tool.pyright]\n",
    },
    {
      test: "uv run pytest",
      lint: "uv run ruff check --no-fix .",
      types: "uv run mypy",
      "types-pyright": "uv run pyright",
    },
  ],
  [
    "pytest as a Poetry dependency",
    { "poetry.lock": "", "pyproject.toml": 'pytest = "^8"\n', "src/a/test_a.py": UNITTEST },
    { test: "poetry run pytest" },
  ],
  ["bare pytest files", { "test_a.py": PYTEST }, { test: `${PYTHON} -m pytest` }],
  [
    "unittest in a package",
    { "tests/__init__.py": "", "tests/test_a.py": UNITTEST },
    { test: `${PYTHON} -m unittest` },
  ],
  ["unittest in a folder", { "tests/test_a.py": UNITTEST }, { test: `${PYTHON} -m unittest discover -s tests` }],
  ["Python that is no suite", { "tests/fixtures/test_a.py": PYTEST, "test_db.py": "print(1)\n" }, {}],
  [
    "a Go workspace",
    { "go.work": "use (\n\t./a // one\n\t../far\n)\nuse ./b\n", "a/go.mod": "", "b/go.mod": "" },
    { test: "go test ./a/... ./b/... -vet=off", lint: "go vet ./a/... ./b/..." },
  ],
  ["a Cargo workspace", { "Cargo.toml": "[workspace]\n" }, { test: "cargo test --no-fail-fast --workspace" }],
  ["Maven", { "pom.xml": "<project/>", "build.gradle": "" }, { test: "mvn test" }],
  [
    "Gradle's wrapper",
    { "build.gradle.kts": "", gradlew: "", "gradlew.bat": "" },
    { test: `${WINDOWS ? ".\\gradlew.bat" : "./gradlew"} test --continue` },
  ],
  [
    "Make, without the target that is the other two",
    { Makefile: ".PHONY: test\ncheck: lint test\ntest: ## all\n\t./t.sh\nlint:\n\tshellcheck t.sh\n" },
    { test: "make test", lint: "make lint" },
  ],
  [
    "targets that repeat a check or rewrite files",
    { ...GO, Makefile: "GO ?= go\ntest:\n\t@$(GO) test -v ./...\nlint: fmt\n\tstaticcheck\nfmt:\n\tgofmt -w .\n" },
    { test: "go test ./... -vet=off", lint: "go vet ./..." },
  ],
  [
    "a target that knows better",
    { "test_a.py": PYTEST, Makefile: "test:\n\tPYTHONPATH=src pytest\n" },
    { test: "make test" },
  ],
  [
    "Make targets that only add coverage, or more Pythons",
    {
      ...GO,
      "test_a.py": PYTEST,
      Makefile: "test:\n\tgo test -race -coverprofile=c.out ./...\ncheck:\n\tuv run --python 3.10 pytest\n",
    },
    { test: "python3 -m pytest", "test-go": "go test ./... -vet=off", lint: "go vet ./..." },
  ],
  [
    "doctests that tox runs",
    {
      "tests/test_a.py": PYTEST,
      "pkg/a.py": "",
      "tox.ini": "[testenv]\ncommands = pytest --doctest-modules {site}/pkg {root}/tests {posargs}",
    },
    { test: "python3 -m pytest --doctest-modules pkg tests" },
  ],
  ["a script that calls Make", { ...scripts({ test: "make test" }), Makefile: "test:\n\t./t\n" }, { test: "npm test" }],
  [
    "several languages",
    { ...scripts({ test: "jest" }), ...GO, "Cargo.toml": "" },
    {
      test: "npm test",
      "test-go": "go test ./... -vet=off",
      lint: "go vet ./...",
      "test-cargo": "cargo test --no-fail-fast",
    },
  ],
];

for (const [name, files, expected] of CASES) {
  test(`detects: ${name}`, (t) => {
    const repo = project(t);
    repo.write(files);
    const { checks } = repo.json(0, "init", "--dry-run");
    assert.deepEqual(
      checks.map(({ name, run }) => [name, run]),
      Object.entries(expected),
    );
  });
}

test("the gate runs the workspaces' tests with no set-up", (t) => {
  const repo = project(t, { ...manifest(WORKSPACES), ...member("a", "node --test"), ...member("b") });
  repo.at("packages/a").write(ADD);
  repo.commit();
  assert.equal(repo.json(0, "check").checks[0].tests, 1);
  repo.at("packages/a").write(BROKEN_ADD);
  assert.match(repo.json(1, "check").findings[0].message, /adds two numbers/);
});
