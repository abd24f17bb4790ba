// Pure: from what a process may see and write, the command that starts it so. See docs/adr/0009.
export type SandboxKind = "bubblewrap" | "seatbelt";

/** Everything else is readable and not writable. The rule for a path outranks that for a folder around it. */
export interface Wall {
  path: string;
  access: "hidden" | "read" | "write";
  /** A file to show in its place. */
  from?: string;
}

const outermostFirst = (walls: readonly Wall[]): Wall[] => [...walls].sort((a, b) => a.path.length - b.path.length);

/** /tmp is a new and empty one. Of the real one, only folders that hold something with a wall of its own are shown. */
function inTemporary(walls: readonly Wall[]): Wall[] {
  const folders = new Set(walls.flatMap(({ path }) => /^\/tmp\/[^/]+(?=\/)/.exec(path) ?? []));
  return [...folders]
    .filter((path) => !walls.some((wall) => wall.path === path))
    .map((path) => ({ path, access: "read" }));
}

function bubblewrap(walls: readonly Wall[], cwd: string): string[] {
  const mounts = outermostFirst([...inTemporary(walls), ...walls]).flatMap(({ path, access, from = path }) =>
    access === "hidden" ? ["--tmpfs", path] : [access === "read" ? "--ro-bind" : "--bind", from, path],
  );
  // Only now, as the mounts inside them needed somewhere to go.
  const isStillHidden = ({ path, access }: Wall): boolean =>
    access === "hidden" && walls.findLast((wall) => wall.path === path)?.access === access;
  const sealed = walls.filter(isStillHidden).flatMap(({ path }) => ["--remount-ro", path]);
  return [
    ...["bwrap", "--unshare-all", "--share-net", "--die-with-parent", "--cap-drop", "ALL"],
    ...[
      "--ro-bind",
      "/",
      "/",
      "--dev",
      "/dev",
      "--proc",
      "/proc",
      "--tmpfs",
      "/tmp",
      ...mounts,
      ...sealed,
      "--chdir",
      cwd,
      "--",
    ],
  ];
}

/** A later rule wins. Paths go in as parameters, so that none can be read as a rule. */
function seatbelt(walls: readonly Wall[]): string[] {
  const sorted = outermostFirst(walls);
  const rules = sorted.map(({ access, from }, at) => {
    const place = `(subpath (param "P${at}"))`;
    // It cannot show one file as another. git does without a config that it is told is not there.
    if (from !== undefined) return `(deny file-read* file-write* ${place} (with errno ENOENT))`;
    if (access === "hidden")
      return `(deny file-read-data file-write* ${place})(deny network-outbound (remote unix-socket ${place}))`;
    return `(allow file-read* ${place})(${access === "write" ? "allow" : "deny"} file-write* ${place})`;
  });
  const profile = ['(version 1)(allow default)(deny file-write*)(allow file-write* (subpath "/dev"))', ...rules].join(
    "\n",
  );
  return ["/usr/bin/sandbox-exec", ...sorted.flatMap(({ path }, at) => ["-D", `P${at}=${path}`]), "-p", profile];
}

export function behindWalls(
  kind: SandboxKind,
  walls: readonly Wall[],
  cwd: string,
  command: readonly string[],
): string[] {
  return [...(kind === "bubblewrap" ? bubblewrap(walls, cwd) : seatbelt(walls)), ...command];
}
