import { type Command, CommanderError } from "commander";
import { settleEngine } from "../core/engine.js";
import { EXIT_CODES, errorCode, errorMessage, LhError, systemHint } from "../core/errors.js";
import { logEvent } from "../core/events.js";
import { recordChatFact } from "../flow/chats.js";
import { readHome } from "../git/home.js";
import { findRepo, openRepo, type Repo } from "../git/repo.js";
import { hostShell, workerRole } from "../hosts/detect.js";
import { hostHome } from "../hosts/homes.js";
import { createProgram, typedName } from "./program.js";

const ONLY_LOOKS = /^report| (?:show|list|status|replay)$/;

let repo: Repo | undefined;
let subject: { run?: string; lane?: string } | undefined;
let ran: Command | undefined;
let flushed: Promise<unknown> = Promise.resolve();

function write(stream: NodeJS.WriteStream, text: string): void {
  // A reader such as `head` may have gone.
  if (stream.listenerCount("error") === 0) {
    stream.on("error", (error) => {
      if (errorCode(error) !== "EPIPE") throw error;
    });
  }
  flushed = Promise.all([flushed, new Promise((done) => stream.write(text, done))]);
}

const program = createProgram(
  {
    repo() {
      repo ??= openRepo(process.cwd());
      return repo;
    },
    print(data, text, exitCode = 0) {
      write(process.stdout, `${program.opts().json ? JSON.stringify(data) : text}\n`);
      process.exitCode = exitCode;
    },
    progress: (line) => write(process.stderr, `${line}\n`),
    about(about) {
      subject = about;
    },
  },
  { writeOut: (text) => write(process.stdout, text), writeErr: (text) => write(process.stderr, text) },
  process.argv[2],
);
program.hook("preAction", async (_, command) => {
  ran = command;
  const here = findRepo(process.cwd());
  const home = here && readHome(here.state);
  if (here && home && home.state !== here.state) await (await import("../flow/relocate.js")).relocate(here);
});

/** A check that broke down still has a verdict. */
function unjudged(): object {
  return ran && typedName(ran) === "lh check" ? { verdict: "unjudged", findings: [] } : {};
}

async function fail(error: unknown): Promise<number> {
  if (error instanceof CommanderError) {
    // Commander has printed its own message.
    if (error.exitCode && program.opts().json) write(process.stdout, `${JSON.stringify({ error: error.message })}\n`);
    return error.exitCode && EXIT_CODES.usage;
  }
  const { kind, hint } = error instanceof LhError ? error : { kind: "broken" as const, hint: systemHint(error) };
  const { maskSecrets } = await import("../core/secrets.js");
  const message = maskSecrets(errorMessage(error));
  if (program.opts().json) write(process.stdout, `${JSON.stringify({ ...unjudged(), error: message, hint })}\n`);
  write(process.stderr, `error: ${message}\nhint: ${hint}\n`);
  if (process.env.LH_DEBUG) console.error(error);
  return EXIT_CODES[kind];
}

/** A command that failed never said what it was about, and its refusal belongs in that run's record. */
async function subjectOfFailure(): Promise<typeof subject> {
  if (!repo || ran?.name() === "report" || !ran?.options.some(({ long }) => long === "--run")) return undefined;
  const { run, lane, id } = ran.opts();
  const [{ whichRun }, { maskSecretsIn }] = await Promise.all([
    import("../flow/which.js"),
    import("../core/secrets.js"),
  ]);
  try {
    return { lane: maskSecretsIn(lane ?? id), run: whichRun(repo, run).id };
  } catch {
    return { lane: maskSecretsIn(lane ?? id) };
  }
}

function logCommand(): void {
  if (!repo || !ran || ran.opts().dryRun) return;
  const name = typedName(ran).replace("lh ", "");
  const exitCode = Number(process.exitCode ?? 0);
  const status = exitCode === 0 ? "ok" : "error";
  // A chat that only looks at a run does not make what it uses that run's cost.
  const { name: host, session } = (workerRole() === undefined && !ONLY_LOOKS.test(name) && hostShell()) || {};
  const run = subject?.run;
  if (run && host && session) recordChatFact(repo, session, { type: "worked", run, host, home: hostHome(host) });
  const duration_ms = Math.round(1000 * process.uptime());
  logEvent(repo.state, { type: "command", name, ...subject, session, status, exit_code: exitCode, duration_ms });
}

async function main(): Promise<unknown> {
  const address = process.env.LH_RELAY;
  const reply = address && (await (await import("./relayed.js")).askDrive(address, process.argv.slice(2)));
  if (!reply) return program.parseAsync();
  write(process.stdout, reply.stdout);
  write(process.stderr, reply.stderr);
  process.exitCode = reply.exitCode;
  return undefined;
}

main()
  .catch(async (error: unknown) => {
    process.exitCode = await fail(error);
    subject ??= await subjectOfFailure();
  })
  .then(async () => {
    logCommand();
    await flushed;
    settleEngine();
    // Left to itself, Node would first wait for the engine to optimise WebAssembly that will not run again.
    process.exit();
  });
