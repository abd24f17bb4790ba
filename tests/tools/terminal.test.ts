// What a person does at a real terminal: the wizard, Tab in each shell, and colour.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { chmodSync, existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { ADD, CONFIG, scripts } from "../support/calc.ts";
import { project, ROOT } from "../support/project.ts";

const PROGRAMS = join(ROOT, ".cache", "tools", "terminal", "bin");

async function terminal(t, files, shell = "bash --norc") {
  let tmux: (...args: string[]) => string;
  // Before the project's own clean-up, which removes the socket.
  t.after(() => tmux("kill-server"));
  const repo = project(t, files);
  const PATH = [join(repo.scratch, "bin"), join(ROOT, "bin"), PROGRAMS, process.env.PATH].join(delimiter);
  const options = {
    cwd: repo.dir,
    env: { ...repo.env, PATH, LANG: "C.UTF-8", HISTFILE: "" },
    encoding: "utf8",
  } as const;
  tmux = (...args) => execFileSync(join(PROGRAMS, "tmux"), ["-S", join(repo.scratch, "tty"), ...args], options);
  tmux("new-session", "-d", "-x", "140", "-y", "60", "env", `PATH=${PATH}`, ...shell.split(" "));
  const type = (...keys: string[]) => tmux("send-keys", ...keys);
  async function sees(wanted: RegExp, ...flags: string[]) {
    // The screen that matched is the one asserted on: a later look could find it redrawn.
    let screen = "";
    for (let tries = 0; tries < 400 && !wanted.test(screen); tries++) {
      await sleep(50);
      screen = tmux("capture-pane", "-p", ...flags);
    }
    assert.match(screen, wanted);
  }
  /** Runs a command on an empty screen, so that nothing from the last one is taken for its output. */
  async function enter(command: string) {
    await sees(/bash-[\d.]+[$#]\s*$/);
    type("clear", "Enter");
    await sees(/^bash.*[$#]\s*$/);
    type(command, "Enter");
  }
  await sees(/\S/);
  return { repo, type, sees, enter };
}

test("the wizard recommends every answer, follows other ones, and asks nothing the second time", async (t) => {
  const { repo, type, sees, enter } = await terminal(t, {
    ...scripts({ test: "node --test", lint: "eslint ." }),
    ...ADD,
  });
  repo.write({ "../bin/claude": "", "../home/.claude/settings.json": '{"enabledPlugins":{"lh@lean-harness":true}}' });
  chmodSync(join(repo.scratch, "bin", "claude"), 0o755);

  await enter("lh init");
  await sees(/Found these checks.*\n.*◉ npm test\n.*◉ npm run lint/);
  type("C-c");
  await sees(/Stopped, with nothing written/);
  assert.equal(repo.git("status", "--porcelain", "--ignored"), "");

  await enter("lh init");
  for (const question of [
    /◉ npm run lint/,
    /◉ Claude Code \(has the plugin/,
    /❯ The config\n/,
    /pushes.*y\/N/,
    /Context7.*y\/N/,
  ]) {
    await sees(question);
    type("Enter");
  }
  await sees(/next: commit/);
  assert.equal(repo.git("status", "--porcelain", "-uall"), `?? ${CONFIG}`);
  assert.match(repo.read(".claude/settings.local.json"), /répo.lanes/);
  await enter("lh init");
  await sees(/lh init\nChecks.*\nunchanged: .agents.*\nnext/);

  await enter("lh uninstall --repo; lh init");
  for (const [question, ...keys] of [
    [/◉ npm run lint/, "Down", "Space"],
    [/◉ Claude Code/, "Space"],
    [/Nothing \(your choice of checks needs the config/, "Down"],
    [/pushes.*y\/N/, "y"],
    [/Context7.*y\/N/, "y"],
  ]) {
    await sees(question);
    type(...keys, "Enter");
  }
  await sees(/wrote .mcp.json\nwrote \d+ files of the layer.*\nadded the gate/);
  assert.deepEqual(JSON.parse(repo.read(CONFIG)).checks, [{ name: "test", run: "npm test" }]);
  assert.ok(!existsSync(join(repo.dir, ".claude")));
});

test("with no checks found the wizard asks for one, and NO_COLOR takes the colour away", async (t) => {
  const { repo, type, sees, enter } = await terminal(t, { "a.txt": "" });
  await enter("NO_COLOR=1 lh init");
  for (const [question, ...keys] of [[/Found no checks/, "true"], [/project commit/], [/pushes/], [/Context7/]]) {
    await sees(question);
    type(...keys, "Enter");
  }
  await sees(/next:/);
  assert.equal(JSON.parse(repo.read(CONFIG)).checks[0].run, "true");
  await enter("NO_COLOR=1 lh doctor");
  await sees(/^(?!.*\[3\dm).*No faults/s, "-e");
  await enter("lh doctor");
  await sees(/\[32mok/, "-e");
});

for (const [shell, load] of [
  ["bash --norc", 'eval "$(lh completion bash)"'],
  ["zsh -f", 'autoload compinit; compinit -uD; eval "$(lh completion zsh)"'],
  ["fish --no-config --private", "lh completion fish | source"],
]) {
  test(`Tab completes commands, choices and files in ${shell}`, async (t) => {
    const { type, sees } = await terminal(t, { "page.html": "" }, shell);
    type(`${load}; printf 'load%s\\n' ed`, "Enter");
    await sees(/^loaded/m);
    for (const [typed, completed] of [
      ["lh lane res", /lh lane restore/],
      ["lh drive --host cop", /--host copilot/],
      ["lh report --html pa", /--html page.html/],
    ]) {
      type("C-u", typed, "Tab");
      await sees(completed);
    }
  });
}
