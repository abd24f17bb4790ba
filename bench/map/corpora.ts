// Published sources to time the map on. They are downloaded into .cache and never committed.
import { cpSync, mkdirSync, readdirSync, rmSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import { fromConda, installOnce, run } from "../../scripts/install-once.js";
import { inProject, type Project, settle } from "../measure.js";

/** Where a folder of sources comes from, and where it goes in the corpus. */
interface Part {
  from: `${"npm" | "conda" | "debian"}:${string}`;
  folder: string;
  to: string;
}

const GO = "usr/share/go-1.19/src";
const RUST = "usr/src/rustc-1.63.0/library";

export const CORPORA: Record<string, Part[]> = {
  rxjs: [{ from: "npm:rxjs@7.8.2", folder: "package/src", to: "src" }],
  "large-ts": [
    { from: "npm:sanity@3.88.0", folder: "package/src", to: "packages/sanity/src" },
    { from: "npm:three@0.180.0", folder: "package/src", to: "packages/three/src" },
  ],
  django: [{ from: "conda:django=6.0.3", folder: "django", to: "django" }],
  go: ["go.mod", "net", "crypto", "encoding", "go"].map((to) => ({
    from: "debian:golang-1.19-src=1.19.8-2",
    folder: `${GO}/${to}`,
    to,
  })),
  rust: ["core", "alloc", "std"].map((name) => ({
    from: "debian:rust-src=1.63.0+dfsg1-2",
    folder: `${RUST}/${name}`,
    to: `library/${name}`,
  })),
  // Half of it is comments.
  openlayers: [{ from: "npm:ol@10.2.1", folder: "package", to: "src" }],
  // CommonJS.
  webpack: [{ from: "npm:webpack@5.95.0", folder: "package/lib", to: "lib" }],
};

const npm = (wanted: string, folder: string, to: string): Part => ({
  from: `npm:${wanted}`,
  folder: `package/${folder}`,
  to,
});

/** For timing every command. No profiling of the map has seen these. */
export const SIZES: Record<string, Part[]> = {
  small: [npm("undici@6.21.0", "lib", "src/undici")],
  ordinary: [
    npm("eslint@9.20.0", "lib", "src/eslint"),
    npm("ramda@0.30.1", "es", "src/ramda"),
    npm("effect@3.12.0", "src", "src/effect"),
  ],
  large: [
    npm("@mui/icons-material@6.4.0", "", "src/icons"),
    npm("core-js@3.40.0", "", "src/core-js"),
    npm("core-js-pure@3.30.0", "", "src/core-js-pure"),
    npm("date-fns@2.30.0", "", "src/date-fns"),
    npm("lodash@4.17.21", "", "src/lodash"),
    npm("fp-ts@2.16.9", "", "src/fp-ts"),
    npm("antd@5.23.0", "", "src/antd"),
    npm("@mui/material@6.4.0", "", "src/material"),
    npm("effect@3.12.0", "src", "src/effect"),
  ],
};

const SOURCE = /(?<!\.d)\.([jt]sx?|py|go|rs)$|^go\.mod$/;
const LEFT_OUT = ["testdata", "dist", "static"];

function download(from: Part["from"]): string {
  const [registry, wanted] = from.split(":") as [string, string];
  const name = `corpora/${wanted.replace(/\W+/g, "-")}`;
  if (registry === "conda") return fromConda(name, ["--no-deps", wanted]);
  return installOnce(name, from, (folder) => {
    mkdirSync(folder);
    if (registry === "npm") run(folder, "npm", ["pack", "--silent", wanted]);
    else run(folder, "apt-get", ["download", "--quiet", wanted]);
    const [archive = ""] = readdirSync(folder);
    if (registry === "npm") run(folder, "tar", ["-xf", archive]);
    else run(folder, "dpkg-deb", ["--extract", archive, "."]);
    rmSync(join(folder, archive));
  });
}

export function filesBelow(folder: string): string[] {
  return readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile() && SOURCE.test(entry.name))
    .map(({ parentPath, name }) => join(parentPath, name))
    .sort();
}

export function copyCorpus(name: string, destination: string): void {
  const isWanted = (path: string): boolean =>
    statSync(path).isDirectory() ? !LEFT_OUT.includes(basename(path)) : SOURCE.test(basename(path));
  for (const { from, folder, to } of CORPORA[name] ?? SIZES[name] ?? []) {
    cpSync(join(download(from), folder), join(destination, to), { recursive: true, filter: isWanted });
  }
}

/** Lends a committed repository that `fill` has filled to one piece of work. */
export function inCorpus<T>(fill: (folder: string) => void, work: (repo: Project) => T): T {
  return inProject({ ".gitignore": ".codegraph/\n" }, (repo) => {
    fill(repo.dir);
    repo.commit();
    settle();
    repo.git("status");
    return work(repo);
  });
}
