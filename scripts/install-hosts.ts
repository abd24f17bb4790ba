// Installs the host CLIs that tests/hosts runs.
import { fromNpm, installGitea, installSandbox } from "./install-once.js";

// Claude Code's install script puts its native binary in place.
fromNpm(
  "hosts",
  { "@anthropic-ai/claude-code": "2.1.358", "@github/copilot": "1.0.102" },
  { builds: ["@anthropic-ai/claude-code"] },
);
installGitea();
installSandbox();
