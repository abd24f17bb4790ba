// A repository to time commands in, and the stopwatch. Its one check only prints a test's name, so the time is all lh's.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { localGitHub } from "../../tests/support/github.js";
import { CLI, project } from "../../tests/support/project.js";
import { seeded } from "../../tests/support/stress.js";
import { copyCorpus, filesBelow } from "../map/corpora.js";
import { median, type Project, settle } from "../measure.js";
import { someNotes } from "../memory.js";

export const LANES = 8;
export const WORKER = "echo more >> src/worked.txt";

export interface Scale {
  corpus: string;
  notes: number;
  runs: number;
}

export interface Timing {
  rounds?: number;
  /** Not timed. */
  prepare?(round: number): unknown;
  /** As an agent's shell in a chat. */
  inChat?: boolean;
  input?: object;
  exits?: number;
}

export interface Stage {
  repo: Project;
  chat: ReturnType<Project["at"]>;
  forge: Awaited<ReturnType<typeof localGitHub>>;
  files: number;
  figures: Map<string, number>;
  /** `command` is how the row begins, and `args` may differ from round to round. */
  time(
    command: string,
    remark: string,
    args?: string[] | ((round: number) => string[]),
    timing?: Timing,
  ): Promise<void>;
}

function paperwork(forge: Stage["forge"]): Record<string, string> {
  const lanes = Array.from({ length: LANES }, (_, at) => ({
    id: `part${at}`,
    scope: [`src/part${at}/**`],
    criteria: ["AC1"],
  }));
  return {
    "test/steps.test.js": 'test("steps", () => assert.equal(step(0), 0));\n',
    ".agents/harness.config.json": JSON.stringify({
      checks: [{ name: "test", run: "echo ok 1 - steps && echo 1..1" }],
      lanes: { parallel: LANES },
      factory: { forge: forge.config, routes: [{ label: "lh:fix", worker: WORKER }] },
    }),
    ".agents/specs/work/spec.md": '---\nscope: ["src/**"]\n---\n- [ ] AC1: It works.\n',
    ".agents/specs/work/plan.dag.json": JSON.stringify({ lanes }),
  };
}

function addHistory(repo: Project, { notes, runs }: Scale): void {
  repo.write({ "../notes.jsonl": someNotes(seeded(notes), notes) });
  repo.json(0, "memory", "import", "../notes.jsonl");
  const { run } = repo.json(0, "drive", "Tidy", "--worker", WORKER);
  const state = repo.at(join(".git", "lh"));
  for (let at = 1; at < runs; at++)
    for (const [folder, ending, record] of [
      ["runs", "", "run.json"],
      ["lanes", ".task", "lane.json"],
    ] as const) {
      const copy = join(folder, `old-${at}${ending}`);
      cpSync(join(state.dir, folder, run + ending), join(state.dir, copy), { recursive: true });
      state.write({ [join(copy, record)]: state.read(join(copy, record)).replaceAll(run, `old-${at}`) });
    }
}

export async function setStage(t: object, scale: Scale): Promise<Stage> {
  const repo = project(t);
  const forge = await localGitHub(t, repo);
  copyCorpus(scale.corpus, repo.dir);
  repo.commit(paperwork(forge));
  repo.git("remote", "add", "origin", forge.remote);
  repo.git("push", "-q", "origin", "main");
  addHistory(repo, scale);
  settle();
  repo.git("status");

  const chat = repo.at(".", { CLAUDECODE: "1", CLAUDE_CODE_SESSION_ID: "bench" });
  async function timed(args: string[], { inChat, input, exits = 0 }: Timing): Promise<number> {
    const start = performance.now();
    const env = { ...(inChat ? chat : repo).env, LH_FORGE_TOKEN: forge.token };
    const child = spawn(process.execPath, args, { cwd: repo.dir, env });
    child.stdin.on("error", () => {}).end(input && JSON.stringify({ cwd: repo.dir, session_id: "bench", ...input }));
    const [[status], ...output] = await Promise.all([once(child, "close"), text(child.stdout), text(child.stderr)]);
    assert.equal(status, exits, `${args.join(" ")}\n${output.join("")}`);
    return performance.now() - start;
  }
  const figures = new Map<string, number>();
  const time: Stage["time"] = async (command, remark, args = [], timing = {}) => {
    const ratios: number[] = [];
    for (let round = 0; round < (timing.rounds ?? 7); round++) {
      await timing.prepare?.(round);
      const own = await timed([CLI, ...command.split(" "), ...(Array.isArray(args) ? args : args(round))], timing);
      ratios.push(own / (await timed(["-e", "0"], {})));
    }
    figures.set(`\`${command}\`${remark && ` ${remark}`}`, median(ratios));
  };
  return { repo, chat, forge, files: filesBelow(repo.dir).length, figures, time };
}
