// Installs the runners and linters that tests/tools runs.
import { execaSync } from "execa";
import { findBrowser } from "./browser.js";
import { fromConda, fromNpm, installGitea, installSandbox } from "./install-once.js";

const FROM_CONDA = ["go-nocgo=1.26.3", "python=3.12", "pytest=9.1.1", "pytest-xdist=3.8", "ruff=0.16.9"];
const RUST = "rust=1.96.0";

fromNpm("tools/node", {
  "@biomejs/biome": "2.6.12",
  eslint: "9.39.5",
  jest: "30.5.2",
  mocha: "11.8.0",
  "playwright-core": "1.66.1",
  pnpm: "10.18.3",
  tape: "5.12.0",
  typescript: "5.9.3",
  // Later majors of Vite need a newer npm than Node 20 comes with.
  vite: "7.1.12",
  vitest: "4.1.12",
});

const hasCargo = !execaSync("cargo", ["--version"], { reject: false }).failed;
fromConda("tools/conda", hasCargo ? FROM_CONDA : [...FROM_CONDA, RUST]);
fromConda("tools/git", ["git=2.56"]);
fromConda("tools/terminal", ["tmux", "zsh", "fish"]);
fromConda("tools/actions", ["act=0.2.87", "actionlint=1.7.12"]);
installGitea();
installSandbox();
if (findBrowser() === undefined) {
  console.error("The report's page is tested in Chromium or Chrome. Put one on PATH, or name it in CHROME_BIN.");
  process.exit(1);
}
