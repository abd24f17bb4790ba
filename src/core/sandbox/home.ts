// A contained process has a home of its own, with links to the few things in the user's that it may use.
import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { homedir, userInfo } from "node:os";
import { dirname, join } from "node:path";
import { pathWithin, readText, realPath } from "../files.js";

export const SETTINGS = "settings";

/** Installed tools and downloaded packages. The settings beside them, which may hold tokens, are left out. */
export const TOOLCHAINS = `.nvm .volta .fnm .bun/bin .deno/bin .asdf .tool-versions .local/bin .local/lib .local/pipx
  .local/share/mise .local/share/fnm .local/share/pnpm .local/share/pipx .local/share/uv/python .local/share/uv/tools
  .local/share/claude .cache/node/corepack .cache/ms-playwright .cache/pypoetry/virtualenvs .pyenv .rbenv .rvm .gem/ruby
  .rustup .cargo/bin .cargo/registry .cargo/git go/bin go/pkg/mod .sdkman/candidates .dotnet`
  .split(/\s+/)
  .flatMap((path) => [...new Set([homedir(), userInfo().homedir])].map((home) => join(home, path)));

/**
 * Done once for a home, before any process can have put links of its own in it. `shown` are the paths that its
 * processes may use, and `settings` a folder that counts as `settings` in the new home wherever it really is.
 */
export function furnish(home: string, shown: readonly string[], settings?: string): void {
  if (mkdirSync(join(home, "tmp"), { recursive: true }) === undefined) return;
  const linked: string[] = [];
  for (const path of [...shown].sort((a, b) => a.length - b.length)) {
    const setting = settings && pathWithin(settings, path);
    const below = setting ? join(SETTINGS, setting) : pathWithin(homedir(), path);
    if (!below || linked.some((outer) => pathWithin(outer, below) !== undefined)) continue;
    linked.push(below);
    mkdirSync(dirname(join(home, below)), { recursive: true });
    symlinkSync(realPath(path), join(home, below));
  }
  // Tests often commit in repositories of their own.
  if (!linked.includes(".gitconfig"))
    writeFileSync(join(home, ".gitconfig"), "[user]\nname = lean-harness\nemail = lh@localhost\n");
  const registries = readText(join(homedir(), ".npmrc"))?.match(/^(?:@[\w-]+:)?registry\s*=[^@\n]*$/gm);
  if (registries && !linked.includes(".npmrc")) writeFileSync(join(home, ".npmrc"), `${registries.join("\n")}\n`);
}
