// What lh itself costs, in starts of a bare Node. The project's one check only prints a test's name, so its time is all lh's.
import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { inProject, type Project, printTable, ratio, settle } from "./measure.js";

const SIZES = [35, 3500, 35_000];
const LANES = 8;

function testSource(input: number): string {
  return `test("steps", () => assert.equal(step0(${input}), ${input}));\n`;
}

function sources(size: number): Record<string, string> {
  const files = Array.from({ length: size }, (_, at) => [
    `src/part${at % LANES}/group${Math.floor(at / 200)}/file${at}.js`,
    `import { step0 } from "../../part0/group0/file0.js";\n${`export function step${at}(input) {\n  return step0(input) + ${at};\n}\n`}${"// Some words on why.\n".repeat(100)}`,
  ]);
  const lanes = Array.from({ length: LANES }, (_, at) => ({
    id: `part${at}`,
    scope: [`src/part${at}/**`],
    criteria: ["AC1"],
  }));
  return {
    ...Object.fromEntries(files),
    "test/steps.test.js": testSource(0),
    ".agents/harness.config.json": JSON.stringify({
      checks: [{ name: "test", run: "echo ok 1 - steps && echo 1..1" }],
      lanes: { parallel: LANES },
    }),
    ".agents/specs/work/spec.md": '---\nscope: ["src/**"]\n---\n- [ ] AC1: It works.\n',
    ".agents/specs/work/plan.dag.json": JSON.stringify({ lanes }),
  };
}

function measure(repo: Project): Record<string, number> {
  const chat = repo.at(".", { CLAUDECODE: "1", CLAUDE_CODE_SESSION_ID: "bench" });
  const bare = (): unknown => spawnSync(process.execPath, ["-e", "0"], { env: repo.env });
  const hook = (event: string, payload: object) => () =>
    repo.pipe(JSON.stringify({ cwd: repo.dir, session_id: "bench", ...payload }), "hook", event);
  const check = (): unknown => repo.json(0, "check");
  let edits = 0;
  const edit = (): void => repo.write({ "src/part0/new.js": `export const edits = ${++edits};\n` });

  settle();
  repo.git("status");
  const figures: Record<string, number> = {
    "`lh check`, the first: it fills the scratch copy": ratio(1, check, bare, edit),
    "`lh check` on a new base": ratio(5, check, bare, () => [repo.commit(), edit()]),
    "`lh check` after an edit": ratio(9, check, bare, edit),
    "`lh check` after editing code and a test": ratio(5, check, bare, () => [
      edit(),
      repo.write({ "test/steps.test.js": testSource(edits) }),
    ]),
    "`lh check` from its receipt": ratio(9, check, bare),
    "`lh index`, unchanged": ratio(9, () => repo.json(0, "index"), bare),
    "`lh index` after an edit": ratio(5, () => repo.json(0, "index"), bare, edit),
  };
  const start = (): unknown => chat.json(0, "run", "start", "--objective", "Edit");
  figures["`lh run start`"] = ratio(5, start, bare);
  edit();
  figures["Stop hook, refusing"] = ratio(5, hook("Stop", {}), bare);
  chat.json(0, "run", "end");

  repo.json(0, "approve", "--plan", "work");
  const paths: string[] = [];
  const create = (): unknown => paths.push(repo.json(0, "lane", "create", "--id", `part${paths.length}`).path);
  const add = (): unknown =>
    repo.git("worktree", "add", "--quiet", "--detach", join(repo.scratch, `plain${paths.length}`));
  figures["`lh lane create` (against `git worktree add`)"] = ratio(LANES, create, add);
  settle();
  repo.json(0, "next");
  const write = { tool_name: "Write", tool_input: { file_path: join(paths[0] ?? "", "src/part0/new.js") } };
  return {
    ...figures,
    "`lh next`, eight open lanes": ratio(5, () => repo.json(0, "next"), bare),
    "Hook on an edit": ratio(41, hook("PreToolUse", write), bare),
    "Hook on a shell call": ratio(
      41,
      hook("PreToolUse", { tool_name: "Bash", tool_input: { command: "lh check" } }),
      bare,
    ),
    "Session start hook": ratio(21, hook("SessionStart", {}), bare),
    "Stop hook, no run": ratio(21, hook("Stop", { session_id: "other" }), bare),
    "`lh report --board`, eight open lanes": ratio(5, () => repo.json(0, "report", "--board"), bare),
  };
}

export function run(): void {
  const columns = SIZES.map((size) => inProject(sources(size), measure));
  const rows = Object.keys(columns[0] ?? {}).map((name) => [
    name,
    ...columns.map((column) => `${column[name]?.toFixed(2)}x`),
  ]);
  printTable("Wall time, in bare Node starts", [
    ["", ...SIZES.map((size) => `${size.toLocaleString("en")} files`)],
    ...rows,
  ]);
}
