// The npm packages whose source is in this repository.
import { globMatcher } from "../../../core/globs.js";
import { groupBy } from "../../../core/groups.js";
import { once, remembered } from "../../../core/once.js";
import { folderOf, joined, upwardsFrom } from "../../paths.js";
import { isVendored } from "../../roles.js";
import { asObject, asStrings, type Json, readJson } from "./manifests.js";
import { filesNamed, nearest, type Project } from "./resolver.js";

export interface LocalPackage {
  folder: string;
  manifest: Json;
}

export interface Packages {
  /** The package that a folder belongs to. */
  around(folder: string): LocalPackage | undefined;
  /** The package that a bare specifier means in that folder, and the rest of the specifier as `.` or `./sub`. */
  named(specifier: string, folder: string): (LocalPackage & { subpath: string }) | undefined;
  /** Whether a manifest in or above the folder depends on the package that the specifier starts with. */
  isDependency(specifier: string, folder: string): boolean;
}

const BARE = /^((?:@[^/]+\/)?[^/]+)(.*)$/s;
const DEPENDENCIES = ["dependencies", "devDependencies", "peerDependencies", "optionalDependencies"];
const PNPM_PACKAGES = /^packages:(.*(?:\n(?![\w"']).*)*)/m;
const YAML_ITEM = /"([^"\n]+)"|'([^'\n]+)'|^\s*-\s+([^\s"'#]+)/gm;

function workspaceGlobs(project: Project, { folder, manifest }: LocalPackage): string[] {
  const list = PNPM_PACKAGES.exec(
    project.read(joined(folder, "pnpm-workspace.yaml"))?.replace(/\r|(?<!\S)#.*/g, "") ?? "",
  );
  return [
    ...asStrings(asObject(manifest.workspaces).packages ?? manifest.workspaces),
    ...Array.from(list?.[1]?.matchAll(YAML_ITEM) ?? [], (item) => item[1] ?? item[2] ?? item[3] ?? ""),
  ];
}

function versionIn(own: LocalPackage | undefined, name: string): string | undefined {
  return DEPENDENCIES.flatMap((kind) => asStrings(asObject(own?.manifest[kind])[name]))[0];
}

export function findPackages(project: Project): Packages {
  const packageAt = remembered((folder: string) => ({
    folder,
    manifest: readJson(project, joined(folder, "package.json")),
  }));
  const around: Packages["around"] = remembered((folder: string) =>
    project.has(joined(folder, "package.json"))
      ? packageAt(folder)
      : folder === ""
        ? undefined
        : around(folderOf(folder)),
  );
  const members = once(() => {
    const folders = filesNamed(project, "package.json")
      .filter((path) => !isVendored(path))
      .map(folderOf);
    const found = [...new Set(["", ...folders])].flatMap((root) => {
      const globs = workspaceGlobs(project, packageAt(root));
      if (globs.length === 0) return [];
      const isMember = globMatcher(globs.map((glob) => `${glob.replace(/\/$/, "")}/package.json`));
      const below = root === "" ? "" : `${root}/`;
      return folders.filter((one) => one.startsWith(below) && isMember(`${one.slice(below.length)}/package.json`));
    });
    return groupBy(found.map(packageAt), ({ manifest }) => manifest.name);
  });

  function find(name: string, folder: string): LocalPackage | undefined {
    const own = around(folder);
    if (own?.manifest.name === name && own.manifest.exports !== undefined) return own;
    const wanted = versionIn(own, name) ?? "";
    const linked = /^(?:file|link|portal):(.+)|^workspace:(\..*)/.exec(wanted);
    if (own && linked) {
      const place = joined(own.folder, linked[1] ?? linked[2] ?? "");
      return project.has(joined(place, "package.json")) ? packageAt(place) : undefined;
    }
    return nearest(`${folder}/`, members().get(name) ?? [], (member) => member.folder);
  }

  return {
    around,
    isDependency: (specifier, folder) =>
      upwardsFrom(folder).some((one) => versionIn(around(one), BARE.exec(specifier)?.[1] ?? "") !== undefined),
    named(specifier, folder) {
      const [, name = "", rest = ""] = BARE.exec(specifier) ?? [];
      const found = find(name, folder);
      return found && { ...found, subpath: `.${rest}` };
    },
  };
}
