// What lh needs wherever it runs: git, its own parsers, and a place on PATH.
import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { GRAMMARS } from "../../codemap/languages/all.js";
import { withSyntaxTree } from "../../codemap/read/parser.js";
import { realPath } from "../../core/files.js";
import { findProgram, runProcess } from "../../core/process.js";
import { gist } from "../../core/text.js";
import { VERSION } from "../../core/version.js";
import { git } from "../../git/git.js";
import { packageFolder } from "../install.js";
import { type Diagnosis, fail, ok, warn } from "./diagnosis.js";

function diagnoseVersion(name: string, found: string, least: string): Diagnosis[] {
  const isEnough = found.localeCompare(least, "en", { numeric: true }) >= 0;
  return [isEnough ? ok(found) : fail(`${found} is too old`, `Install ${name} ${least} or later`)];
}

export function diagnoseNode(): Diagnosis[] {
  return diagnoseVersion("Node", process.versions.node, "20.20");
}

export function diagnoseGit(): Diagnosis[] {
  return diagnoseVersion("git", /\d[\d.]*\d/.exec(git(process.cwd(), ["--version"]))?.[0] ?? "0", "2.38");
}

export async function diagnoseGrammars(): Promise<Diagnosis[]> {
  const broken: string[] = [];
  for (const grammar of GRAMMARS)
    if (!(await withSyntaxTree(grammar, "x", ({ endIndex }) => endIndex).catch(() => 0))) broken.push(grammar);
  return [
    broken.length === 0
      ? ok(`${GRAMMARS.length} parse`)
      : fail(`cannot load ${broken.join(", ")}`, "Install lean-harness again"),
  ];
}

export async function diagnosePath(): Promise<Diagnosis[]> {
  const program = findProgram("lh");
  const link = existsSync(join(packageFolder(), "src"))
    ? `Run npm link in ${packageFolder()}`
    : `Add ${join(packageFolder(), "bin")} to PATH`;
  if (program === undefined)
    return [warn("lh is not on PATH, where a copied layer and your own terminal look for it", link)];
  const { exitCode, output } = await runProcess([program, "--version"], {
    cwd: dirname(program),
    env: process.env,
    timeoutMs: 20_000,
  });
  if (exitCode !== 0)
    return [
      fail(
        `${realPath(program)} does not start: ${gist(output)}`,
        "See that node is on PATH, and that the file has LF line ends",
      ),
    ];
  return [
    output.trim() === VERSION
      ? ok(`lh ${VERSION} is ${program}`)
      : warn(`${program} is ${gist(output)}, and this lh is ${VERSION}`, link),
  ];
}
