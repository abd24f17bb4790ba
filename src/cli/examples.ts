/** What each command's help ends with. One with subcommands shows them all, and a subcommand its own. */
export const EXAMPLES: readonly string[] = [
  "lh check",
  "lh check --base origin/main",
  'lh drive "Fix the rounding of refunds" --host claude',
  'lh drive "Format the code" --worker "npx prettier --write ."',
  "lh drive --spec rate-limiter",
  'lh index --task "Refunds are rounded twice"',
  'lh index --budget 500 --focus "src/api/**"',
  "lh graph --base origin/main",
  "lh graph --format mermaid",
  'lh memory put --shard conventions --title "Amounts are whole cents" --files src/money.ts',
  'lh memory get --query "rounding"',
  "lh memory context --budget 500",
  "lh memory import docs/lessons.md --shard insights",
  "lh memory sync",
  "lh report --board --watch",
  "lh report --html run.html",
  "lh report HEAD",
  "lh init",
  "lh init --yes --git-hook",
  "lh init --copy --dry-run",
  "lh install",
  "lh install claude",
  "lh uninstall copilot",
  "lh uninstall --repo",
  "lh doctor --fix",
  "lh completion bash >> ~/.bashrc",
  "lh completion zsh >> ~/.zshrc",
  "lh completion fish > ~/.config/fish/completions/lh.fish",
  "lh completion powershell >> $PROFILE",
  "lh host --strategy worktrees",
  'lh run start --objective "Mend add" --fixes "adds two numbers"',
  'lh run start --objective "Limit the rate" --spec rate-limiter',
  "lh run end --status abandoned",
  'lh run event --name "asked another model" --input-tokens 900 --output-tokens 80',
  "lh plan check rate-limiter",
  "lh approve --plan rate-limiter",
  "lh approve --held",
  "lh next",
  'lh lane create --id api --scope "src/api/**" "test/api/**"',
  "lh lane list --status open",
  "lh lane merge --id api",
  "lh lane drop --id api",
  "lh review --lane api --approve --met AC2",
  'lh review --lane api --reject --note "The limit is off by one"',
  "lh guide spec",
];

const FIRST_STEPS = ["lh install", "lh init", "lh check", EXAMPLES[2]];

/** `name` is the command as it is typed, such as "lh lane create". */
export function examplesFor(name: string): string {
  const own = name === "lh" ? FIRST_STEPS : EXAMPLES.filter((example) => `${example} `.startsWith(`${name} `));
  return own.length === 0 ? "" : `\nExamples:\n${own.map((example) => `  ${example}`).join("\n")}`;
}
