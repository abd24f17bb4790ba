// Lets a scratch project find the tools that scripts/install-tools.ts has installed, without the network.
import { mkdirSync, realpathSync, symlinkSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, join } from "node:path";
import { ROOT } from "../support/project.ts";

const TOOLS = realpathSync(join(ROOT, ".cache", "tools"));

export const NODE_TOOLS = join(TOOLS, "node", "node_modules");

/** The variables for `repo.at(".", toolEnv(repo))`. */
export function toolEnv(repo: { scratch: string }): Record<string, string> {
  // An `import` ignores NODE_PATH, but looks in every folder above. lh's own scratch copies are put below this one too.
  const temporary = join(repo.scratch, "tmp");
  if (mkdirSync(temporary, { recursive: true }) !== undefined) {
    symlinkSync(NODE_TOOLS, join(repo.scratch, "node_modules"), "junction");
    // Go's telemetry goes on writing after the command, while the test's home is being removed.
    const telemetry = join(repo.scratch, "home", ".config", "go", "telemetry");
    mkdirSync(telemetry, { recursive: true });
    writeFileSync(join(telemetry, "mode"), "off");
  }
  return {
    PATH: [
      join(NODE_TOOLS, ".bin"),
      join(TOOLS, "conda", "bin"),
      join(TOOLS, "..", "sandbox", "bin"),
      process.env.PATH,
    ].join(delimiter),
    TMPDIR: temporary,
    TEMP: temporary,
    GOCACHE: join(TOOLS, "go-cache"),
    GOPROXY: "off",
    GOTOOLCHAIN: "local",
    CGO_ENABLED: "0",
    CARGO_NET_OFFLINE: "true",
    // The project has a home of its own, where rustup would find no toolchain.
    RUSTUP_HOME: process.env.RUSTUP_HOME ?? join(homedir(), ".rustup"),
  };
}
