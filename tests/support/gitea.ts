// A real Gitea on loopback, which scripts/install-once.ts has installed. Its repositories are private.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir, userInfo } from "node:os";
import { join } from "node:path";
import { after } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { ROOT } from "./project.ts";

const GITEA = join(ROOT, ".cache", "gitea", "bin", "gitea");

async function freePort() {
  const server = createServer();
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

export async function startGitea() {
  const [home, port] = [mkdtempSync(join(tmpdir(), "lh-gitea-")), await freePort()];
  const url = `http://127.0.0.1:${port}`;
  const settings = `${userInfo().uid === 0 ? "I_AM_BEING_UNSAFE_RUNNING_AS_ROOT = true" : ""}
[server]\nHTTP_ADDR = 127.0.0.1\nHTTP_PORT = ${port}\nROOT_URL = ${url}/\nDISABLE_SSH = true\nOFFLINE_MODE = true
[database]\nDB_TYPE = sqlite3\nSQLITE_JOURNAL_MODE = WAL\nSQLITE_TIMEOUT = 30000
[security]\nINSTALL_LOCK = true\n[api]\nMAX_RESPONSE_ITEMS = 3\n[actions]\nENABLED = false
[cron.update_checker]\nENABLED = false\n[log]\nLEVEL = error\n`;
  writeFileSync(join(home, "app.ini"), settings);
  const options = {
    cwd: home,
    env: { PATH: process.env.PATH, HOME: home, USER: userInfo().username, GITEA_WORK_DIR: home },
  };
  const gitea = (args: string) =>
    execFileSync(GITEA, ["-c", join(home, "app.ini"), ...args.split(" ")], options).toString();
  gitea("migrate");
  const tokens = {};
  for (const user of ["owner", "member", "stranger"]) {
    const account = `--username ${user} --email ${user}@example.invalid --random-password --must-change-password=false`;
    tokens[user] = /[\da-f]{40}/.exec(
      gitea(`admin user create ${account} --access-token --access-token-scopes all`),
    )[0];
  }
  const server = spawn(GITEA, ["-c", join(home, "app.ini"), "web"], { ...options, stdio: "ignore" });
  server.unref();
  after(async () => {
    server.ref();
    server.kill("SIGKILL");
    await once(server, "exit");
    rmSync(home, { recursive: true, force: true, maxRetries: 5 });
  });
  for (let tries = 0; !(await fetch(`${url}/api/healthz`).catch(() => undefined))?.ok; tries++) {
    assert.ok(tries < 600, "Gitea did not start");
    await sleep(100);
  }

  async function call(route: string, body?: object, user = "owner") {
    const [method, path] = route.split(" ");
    // The tests block for longer than an idle connection lasts.
    const headers = { authorization: `token ${tokens[user]}`, "content-type": "application/json", connection: "close" };
    const response = await fetch(`${url}/api/v1${path}`, { method, headers, body: body && JSON.stringify(body) });
    const text = await response.text();
    assert.ok(response.ok, `${route}: ${response.status} ${text}`);
    return text && JSON.parse(text);
  }

  let made = 0;
  return async function makeForge() {
    const repo = `owner/r${++made}`;
    await call("POST /user/repos", { name: repo.split("/")[1], private: true, default_branch: "main" });
    const api = (route: string, ...rest) => call(route.replace(" ", ` /repos/${repo}`), ...rest);
    await api("PUT /collaborators/member", { permission: "write" });
    await api("PUT /collaborators/stranger", { permission: "read" });
    async function all(path: string, page = 1) {
      const items = await api(`GET ${path}page=${page}`);
      return items.length === 0 ? [] : [...items, ...(await all(path, page + 1))];
    }
    const labelId = async (name: string) =>
      (
        (await all("/labels?")).find((one) => one.name === name) ??
        (await api("POST /labels", { name, color: "ffffff" }))
      ).id;
    const tipOf = async (number) =>
      (await api(`GET /branches/${(await api(`GET /pulls/${number}`)).head.ref}`)).commit.id;
    const header = { GIT_CONFIG_KEY_0: "http.extraHeader", GIT_CONFIG_VALUE_0: `Authorization: token ${tokens.owner}` };
    return {
      config: { kind: "gitea", url, repo },
      token: tokens.owner,
      remote: `${url}/${repo}.git`,
      gitLogin: { GIT_CONFIG_COUNT: "1", ...header },
      async ticket(title: string, body: string, names: string[]) {
        const labels = [];
        for (const name of names) labels.push(await labelId(name));
        return (await api("POST /issues", { title, body, labels })).number;
      },
      labels: async (number) => (await api(`GET /issues/${number}`)).labels.map(({ name }) => name).sort(),
      unlabel: async (number, name) => api(`DELETE /issues/${number}/labels/${await labelId(name)}`),
      comments: async (number) => (await api(`GET /issues/${number}/comments`)).map(({ body }) => body),
      pulls: () => all("/pulls?state=all&sort=oldest&"),
      edit: (number, body) => api(`PATCH /issues/${number}`, { body }),
      close: (number) => api(`PATCH /issues/${number}`, { state: "closed" }),
      reopen: (number) => api(`PATCH /issues/${number}`, { state: "open" }),
      async merge(number) {
        await api(`PATCH /pulls/${number}`, { title: "Ready" });
        // It answers "try again later" while it is still testing the last push.
        for (let tries = 0; ; tries++) {
          try {
            return await api(`POST /pulls/${number}/merge`, { Do: "merge" });
          } catch (error) {
            if (tries === 60) throw error;
            await sleep(500);
          }
        }
      },
      status: async (number, context, state, description = "") =>
        api(`POST /statuses/${await tipOf(number)}`, { context, state, description }),
      async requestChanges(number, body: string, comments: object[], by: "member" | "stranger") {
        const review = { event: "REQUEST_CHANGES", commit_id: await tipOf(number), body };
        await api(
          `POST /pulls/${number}/reviews`,
          { ...review, comments: comments.map((one) => ({ ...one, new_position: 1 })) },
          by,
        );
      },
    };
  };
}
