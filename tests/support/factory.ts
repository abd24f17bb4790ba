// A project on a forge, with a route whose worker does as the ticket says.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { text } from "node:stream/consumers";
import { calc, config, script } from "./calc.ts";
import { CLI } from "./project.ts";

const WORKER = `const [, ticket] = /Ticket (\\d+)/.exec(brief);
if (brief.includes("> break add")) write({ "src/add.js": "exports.add = () => 0;" });
else fs.appendFileSync("src/t" + ticket + ".txt", brief + JSON.stringify(process.env));`;

/** Without blocking, as the forge may be a server in this process. */
export function launch(place, args: string[]) {
  const child = spawn(process.execPath, [CLI, ...args], {
    cwd: place.dir,
    env: place.env,
    stdio: ["ignore", "pipe", "pipe"],
  });
  const ended = Promise.all([once(child, "close"), text(child.stdout), text(child.stderr)]);
  return { child, result: ended.then(([[status], stdout, stderr]) => ({ status, stdout, stderr })) };
}

export async function lhJson(place, status: number, ...args: string[]) {
  const result = await launch(place, [...args, "--json"]).result;
  assert.equal(result.status, status, `lh ${args.join(" ")}\n${result.stdout}${result.stderr}`);
  return JSON.parse(result.stdout);
}

export async function onForge(t, makeForge, { route = {}, factory = {}, settings = {}, worker = WORKER } = {}) {
  const repo = calc(t);
  const forge = await makeForge(t, repo);
  const routes = [{ label: "lh:fix", worker: script(repo, "worker", worker).command, scope: ["src/**"], ...route }];
  const sandbox = { env: ["*"], write: ["../scripts"] };
  repo.commit(config({ factory: { forge: forge.config, routes, ...factory }, sandbox, ...settings }));
  repo.git("remote", "add", "origin", forge.remote);
  // The test's own git has a login. lh's has only the token.
  const person = repo.at(".", forge.gitLogin);
  person.git("push", "-q", "origin", "main");
  const variables = { LH_FORGE_TOKEN: forge.token };
  const runner = repo.at(".", variables);
  return {
    repo,
    forge,
    person,
    runner,
    lh: (status: number, ...args: string[]) => lhJson(runner, status, ...args),
    tip: (branch: string) => person.git("ls-remote", "origin", `refs/heads/${branch}`).split("\t")[0],
    /** Another machine's. */
    clone(name: string) {
      person.git("clone", "-q", "--depth=1", "--no-local", forge.remote, `../${name}`);
      return repo.at(`../${name}`, variables);
    },
  };
}
