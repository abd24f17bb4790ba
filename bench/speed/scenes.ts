// Every command and hook, each in a state in which it has its usual work to do. Later scenes build on earlier ones.
import { rmSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "../../tests/support/project.js";
import { seeded } from "../../tests/support/stress.js";
import { settle } from "../measure.js";
import { prose } from "../memory.js";
import { LANES, type Stage, WORKER } from "./stage.js";

const ONCE = { rounds: 1 };
const FEW = { rounds: 3 };
let edits = 0;
const newCode = (part = 0): Record<string, string> => ({
  [`src/part${part}/new.js`]: `export const edits = ${++edits};\n`,
});

async function map({ repo, time }: Stage): Promise<void> {
  const cold = {
    ...FEW,
    prepare: () => rmSync(join(repo.dir, ".git", "lh", "cache"), { recursive: true, force: true }),
  };
  await time("graph", "cold", [], cold);
  await time("index", "cold", [], cold);
  await time("index", "unchanged");
  await time("index", "after an edit", [], { prepare: () => repo.write(newCode()) });
  await time("index", "for a task", (round) => ["--task", `The parser drops header ${round} of a stream`]);
  await time("graph", "warm");
}

async function gate({ repo, chat, time }: Stage): Promise<void> {
  const edit = (): void => repo.write(newCode());
  const editTest = (): void =>
    repo.write({ "test/steps.test.js": `test("steps", () => assert.equal(step(${edits}), 0));\n` });
  await time("check", "first", [], ONCE);
  await time("check", "after an edit", [], { prepare: edit });
  await time("check", "after editing a test too", [], { ...FEW, prepare: () => [edit(), editTest()] });
  await time("check", "from its receipt");
  const objective = ["--objective", "Edit"];
  await time("run end", "", [], {
    ...FEW,
    inChat: true,
    prepare: () => [chat.json(0, "run", "start", ...objective), edit(), chat.json(0, "check")],
  });
  await time("run start", "", objective, { ...FEW, inChat: true });
  edit();
  await time("next", "on the fast track");
  await time("run show", "");
  await time("run event", "");
  await time("hook Stop", "refusing", [], { rounds: 5, input: {} });
  await time("hook SessionEnd", "", [], { input: {} });
  chat.json(0, "run", "end");
  repo.commit();
  repo.git("push", "-q", "origin", "main");
}

async function hooks({ time }: Stage, lane: string): Promise<void> {
  const hook = (event: string, remark: string, input: object, rounds = 11): Promise<void> =>
    time(`hook ${event}`, remark, [], { rounds, input });
  const shell = { tool_name: "Bash", tool_input: { command: "lh check" } };
  await hook(
    "PreToolUse",
    "on an edit",
    { tool_name: "Write", tool_input: { file_path: join(lane, "src/part0/new.js") } },
    41,
  );
  await hook("PreToolUse", "on a shell call", shell, 41);
  await hook("ShellPath", "", shell);
  await hook("UserPromptSubmit", "", { prompt: "@conductor tidy up" });
  await hook("SessionStart", "", {});
  await hook("SubagentStart", "", { agent_id: "a", agent_type: "lh:scout" });
  await hook("SubagentStop", "", { agent_id: "a", agent_type: "lh:scout" });
  await hook("Stop", "with no run", { session_id: "other" });
}

async function lanes(stage: Stage): Promise<void> {
  const { repo, time } = stage;
  const id = (round: number): string[] => ["--id", `part${round}`];
  const folderOf = (round: number): string => repo.json(0, "lane", "status", ...id(round)).path;
  await time("plan check", "", ["work"]);
  await time("approve", "", ["--plan", "work"], ONCE);
  await time("run brief", "", [], FEW);
  await time("lane create", "", id, FEW);
  settle();
  await time("next", "with three open lanes");
  for (let part = 3; part < LANES; part++) repo.json(0, "lane", "create", ...id(part));
  settle();
  await time("next", "with eight");
  await hooks(stage, folderOf(0));
  await time("lane list", "");
  for (const command of ["status", "brief", "retry"]) await time(`lane ${command}`, "", id(0), FEW);
  await time("lane claim", "", [...id(0), "--owner", "me"]);
  await time("report", "with `--board`", ["--board"]);
  const build = (round: number): unknown => [
    repo.at(folderOf(round)).write(newCode(round)),
    repo.json(0, "check", "--lane", `part${round}`),
  ];
  await time("review", "", (round) => ["--lane", `part${round}`, "--approve", "--met", "AC1"], {
    ...FEW,
    prepare: build,
  });
  await time("lane merge", "", id, FEW);
  await time("lane drop", "", id(7), ONCE);
  await time("lane restore", "", id(7), ONCE);
  await time("report", "");
  await time("run list", "");
  await time("run replay", "");
  await time("doctor", "", [], ONCE);
  repo.json(0, "run", "end", "--status", "abandoned");
}

async function memory({ repo, time }: Stage): Promise<void> {
  const random = seeded(1);
  const note = (): string[] => ["--shard", "quirks", "--title", prose(random, 8), "--body", prose(random, 37)];
  const kept = (...flags: string[]): string[] => [repo.json(0, "memory", "put", ...note(), ...flags).id];
  await time("memory put", "", note);
  await time("memory get", "for a query", () => ["--query", prose(random, 8)]);
  await time("memory context", "");
  await time("memory context", "for a query", () => ["--query", prose(random, 8)]);
  await time("memory list", "");
  await time("memory forget", "", () => kept(), FEW);
  await time("memory promote", "", () => kept("--personal"), FEW);
  await time("memory import", "of the same again", ["../notes.jsonl"], ONCE);
  for (const command of ["compact", "scan", "sync", "export"]) await time(`memory ${command}`, "", [], FEW);
}

async function shipping({ forge, time }: Stage): Promise<void> {
  await time("drive", "with a one-line worker", ["Tidy", "--worker", WORKER], FEW);
  await time("ship", "", [], FEW);
  await time("pre-push", "with nothing to push", ["origin"]);
  await time("factory start", "with GitHub's pauses", [String(await forge.ticket("Tidy", "", ["lh:fix"]))], ONCE);
  for (const command of ["sweep", "status", "replay"]) await time(`factory ${command}`, "", [], FEW);
}

async function setUp({ repo, time }: Stage): Promise<void> {
  const plugin = {
    enabledPlugins: { "lh@lean-harness": true },
    extraKnownMarketplaces: { "lean-harness": { source: { path: ROOT } } },
  };
  repo.write({ "../home/.claude/settings.json": JSON.stringify(plugin) });
  await time("install", "when installed", ["claude"]);
  await time("init", "", ["--yes"]);
  await time("host", "");
  await time("guide", "", ["spec"]);
  await time("completion", "on Tab", ["--after", "lh lane"]);
  await time("uninstall", "from the repository", ["--repo"], ONCE);
}

export const SCENES = [map, gate, lanes, memory, shipping, setUp];
