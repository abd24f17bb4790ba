// The shell text of the pre-push hook. It uses only builtins and git, so that it works with a bare PATH.

export const LAUNCHER_NAME = "pre-push";
/** With no extension, since some interpreters go by that. */
export const SET_ASIDE_NAME = "pre-push-before-lh";

const MARKER = "# lean-harness: begin";

// A hook may be committed or shared, so it names nothing of this machine and acts only in a clone that has a launcher.
export const BLOCK = `${MARKER}
lh_launcher="$(git rev-parse --git-common-dir)/lh/${LAUNCHER_NAME}"
if [ -f "$lh_launcher" ]; then
  lh_refs=$(while IFS= read -r lh_ref; do printf '%s\\n' "$lh_ref"; done)
  if [ -n "$lh_refs" ]; then
    printf '%s\\n' "$lh_refs" | (. "$lh_launcher") || exit $?
    # The rest of this hook reads the same refs.
    exec <<LH_REFS
$lh_refs
LH_REFS
  fi
fi
# lean-harness: end
`;

export const NEW_HOOK = `#!/bin/sh\n${BLOCK}`;

export const CHAINING_HOOK = `${NEW_HOOK}lh_next="\${0%pre-push}${SET_ASIDE_NAME}"
if [ -x "$lh_next" ]; then exec "$lh_next" "$@"; fi
`;

export function hasBlock(hook: string): boolean {
  return hook.includes(MARKER);
}

export function isShellScript(hook: string): boolean {
  return hook.startsWith("#!") ? /^#!.*\b(?:ba|da|k|z)?sh\b/.test(hook) : !hook.includes("\0");
}

/** At the top, before the hook can read stdin or exit. */
export function withBlock(hook: string): string {
  const [shebang] = /^#!.*(?:\r?\n|$)/.exec(hook) ?? [""];
  return `${shebang}${/[^\n]$/.test(shebang) ? "\n" : ""}${BLOCK}${hook.slice(shebang.length)}`;
}

function quoted(path: string): string {
  return `'${path.replaceAll("'", "'\\''")}'`;
}

/** Both paths have forward slashes, as git's shell wants them on Windows too. */
export function launcherScript(node: string, cli: string): string {
  return `# Written by lh init --git-hook. The pre-push hook reads this file, and does nothing without it.
lh_node=${quoted(node)}
lh_cli=${quoted(cli)}
if [ -x "$lh_node" ] && [ -f "$lh_cli" ]; then exec "$lh_node" "$lh_cli" pre-push -- "$@"; fi
if command -v lh >/dev/null; then exec lh pre-push -- "$@"; fi
echo "error: The pre-push hook cannot find lh, which has moved" >&2
echo "hint: Install it, then run lh init --git-hook" >&2
exit 2
`;
}
