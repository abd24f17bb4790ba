import { join } from "node:path";
import { LANE_FILES, MUL, SPEC, SPEC_TEXT, script, source, specified, testFile } from "./calc.ts";

export const MARKUP = '<img src=x onerror="document.title=1"></pre>[a](b) *c*';

/** A finished planned run of two lanes, one of which failed once. There is markup in its objective, a test and a log. */
export function markedUpRun(t) {
  const repo = specified(t);
  repo.write({
    [SPEC]: SPEC_TEXT.replace("More operations", `More ${MARKUP}`),
    [join(SPEC, "../decisions.md")]: `# Decisions\n\n- Division: no ${MARKUP}\n`,
  });
  const loud = testFile(
    "mul",
    `test("multiplies", () => assert.equal(mul(2, 3), 6));\ntest(${JSON.stringify(`\u001b[31m${MARKUP}`)}, () => assert.fail());`,
  );
  const files = JSON.stringify({ wrong: { ...loud, ...source("mul", "a * b") }, right: { ...LANE_FILES, mul: MUL } });
  const worker = script(
    repo,
    "w",
    `const { wrong, right } = ${files}; write(lane === "mul" && turn === 1 ? wrong : right[lane]);`,
  );
  const reviewer = script(repo, "r", 'require("node:child_process").execSync(/^Approve: (.*)/m.exec(brief)[1]);');
  repo.json(0, "approve", "--plan", "ops");
  const { run, branch } = repo.json(
    0,
    "drive",
    "--spec",
    "ops",
    "--worker",
    worker.command,
    "--reviewer",
    reviewer.command,
  );
  return { ...repo, run, branch };
}
