import { posix } from "node:path";
import { type Detected, type Project, shellWord } from "./project.js";

const MANIFEST = /^(?:pyproject\.toml|setup\.(?:py|cfg)|tox\.ini|Pipfile|[\w-]*requirements[\w/-]*\.txt)$/;
const TEST_FILE = /(?:^|\/)(?:test_[^/]*|[^/]*_test|tests)\.py$/;
const NOT_ITS_OWN = /(?:^|\/)(?:\.[^/]+|fixtures?|testdata|examples?|vendor|third_party|node_modules|venv)\//;
const USUAL_PLACE = /^(?:tests?\/|[^/]+$)/;
/** Enough to tell which style a suite is written in. */
const SAMPLED_TESTS = 50;

/** The body of a TOML table or an INI section, if the text has it or one below it. */
function section(text: string, name: string): string | undefined {
  const header = `^\\[+${name.replaceAll(".", "\\.")}[.\\]].*`;
  return new RegExp(`${header}([^]*?)(?=^\\[|(?![^]))`, "m").exec(text)?.[1];
}

/** unittest looks only in packages, and only at files named test*.py. */
function isDiscovered({ has }: Project, start: string, path: string): boolean {
  let folder = posix.dirname(path);
  while (folder !== start && folder !== "." && has(`${folder}/__init__.py`)) folder = posix.dirname(folder);
  return folder === start && posix.basename(path).startsWith("test");
}

function unittestArguments(project: Project, tests: readonly string[]): string | undefined {
  const folders = [".", tests[0]?.split("/")[0] ?? "."];
  const start = folders.find((folder) => tests.every((path) => isDiscovered(project, folder, path)));
  if (start === ".") return "-m unittest";
  const word = start && shellWord(start);
  return word && `-m unittest discover -s ${word}`;
}

/** What to give the interpreter so that it runs the tests. */
function testArguments(project: Project): string | undefined {
  const { files, has, text, read } = project;
  const configured =
    ["pytest.ini", ".pytest.ini", "pytest.toml", "conftest.py", "tests/conftest.py"].some(has) ||
    ["pyproject.toml", "setup.cfg", "tox.ini"].some((path) => /^\[(?:tool[.:])?pytest[.\]]/m.test(text(path)));
  if (configured) return "-m pytest";

  const manifests = files.filter((path) => MANIFEST.test(path));
  const tests = files.filter(
    (path) => TEST_FILE.test(path) && !NOT_ITS_OWN.test(path) && (manifests.length > 0 || USUAL_PLACE.test(path)),
  );
  if (tests.length === 0) return undefined;
  const sample = tests.slice(0, SAMPLED_TESTS);
  read.preload?.([...manifests, ...sample]);
  const sources = sample.map(text).join("\n");
  if (manifests.some((path) => /^[^#\n]*\bpytest\b/m.test(text(path)))) return "-m pytest";
  if (/^(?:(?:async )?def test|class Test\w*:|import pytest|from pytest )/m.test(sources)) return "-m pytest";
  if (has("manage.py")) return "manage.py test";
  // A script that is only named like a test gives a runner nothing to run.
  if (!/^\s+(?:async )?def test/m.test(sources)) return undefined;
  return (/\bunittest\b/.test(sources) && unittestArguments(project, tests)) || "-m pytest";
}

/** Where only tox asks for the doctests, and says in which folders. Without those, pytest would import setup.py too. */
function doctestArguments({ text, files }: Project): string {
  const command = /^[^#\n]*\bpytest\b(.*--doctest-modules.*)/m.exec(text("tox.ini"))?.[1] ?? "";
  const words = command.replace(/\{[^}]*\}\/?/g, "").match(/(?<!\S)\w[\w/]*(?!\S)/g) ?? [];
  const areFolders = words.every((word) => files.some((path) => path.startsWith(`${word.replace(/\/$/, "")}/`)));
  return words.length > 1 && areFolders ? ` --doctest-modules ${words.join(" ")}` : "";
}

function testCheck(project: Project, through: string): Detected[] {
  const args = testArguments(project);
  if (args === undefined) return [];
  // Unlike a bare `pytest`, the interpreter finds modules at the top of a project that is not installed.
  const python = through || project.windows ? "python" : "python3";
  const plain = through && args === "-m pytest" ? `${through}pytest` : `${through}${python} ${args}`;
  const run = args === "-m pytest" ? plain + doctestArguments(project) : plain;
  return [{ name: "test", tool: "python", run, sameAs: /(?:pytest|unittest(?: discover)?|manage\.py test)\b/ }];
}

function staticChecks({ has, text }: Project, through: string): Detected[] {
  const pyproject = text("pyproject.toml");
  const own = (...paths: string[]): string | undefined => paths.filter(has).map(text)[0];
  const checks: Detected[] = [];
  const add = (name: string, tool: string, args: string, sameAs: RegExp): void => {
    checks.push({ name, tool, run: `${through}${tool} ${args}`.trim(), sameAs });
  };

  const ruff = own(".ruff.toml", "ruff.toml") ?? section(pyproject, "tool.ruff");
  if (ruff !== undefined)
    add("lint", "ruff", /^\s*fix\s*=\s*true/m.test(ruff) ? "check --no-fix ." : "check .", /ruff(?: check)?\b/);
  const mypy = own("mypy.ini", ".mypy.ini") ?? section(pyproject, "tool.mypy") ?? section(text("setup.cfg"), "mypy");
  if (mypy !== undefined) add("types", "mypy", /^\s*(?:files|packages|modules)\s*=/m.test(mypy) ? "" : ".", /mypy\b/);
  if (has("pyrightconfig.json") || section(pyproject, "tool.pyright") !== undefined)
    add("types", "pyright", "", /pyright\b/);
  return checks;
}

export function pythonChecks(project: Project): Detected[] {
  const through = project.has("uv.lock") ? "uv run " : project.has("poetry.lock") ? "poetry run " : "";
  return [...testCheck(project, through), ...staticChecks(project, through)];
}
