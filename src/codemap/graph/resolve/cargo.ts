// What Cargo.toml files say of the crates in this repository.
import { parse } from "smol-toml";
import { remembered } from "../../../core/once.js";
import { folderOf, joined, upwardsFrom } from "../../paths.js";
import { asObject, asStrings, type Json } from "./manifests.js";
import { filesNamed, type Project } from "./resolver.js";

export interface Crates {
  /** The root file of every library. */
  libraries(): string[];
  /** The root file of the library that a name means in a file. */
  named(name: string, file: string): string | undefined;
  editionOf(file: string): unknown;
}

const DEPENDENCIES = ["dependencies", "dev-dependencies", "build-dependencies"];

const crateName = (name: string): string => name.replaceAll("-", "_");

function readManifest(project: Project, folder: string): Json {
  try {
    return parse(project.read(joined(folder, "Cargo.toml")) ?? "");
  } catch {
    // Cargo reports that itself.
    return {};
  }
}

export function findCrates(project: Project): Crates {
  const manifestIn = remembered((folder: string) => readManifest(project, folder));
  const libraryIn = (folder: string): string =>
    joined(folder, asStrings(asObject(manifestIn(folder).lib).path)[0] ?? "src/lib.rs");
  const packageAround = remembered((folder: string) =>
    upwardsFrom(folder).find((one) => project.has(joined(one, "Cargo.toml"))),
  );

  /** The root file of each library in this repository that a package can name, its own included. */
  const cratesOf = remembered((folder: string) => {
    const manifest = manifestIn(folder);
    const home = upwardsFrom(folder).find((one) => project.has(joined(one, "Cargo.toml")) && manifestIn(one).workspace);
    const workspace = home === undefined ? {} : manifestIn(home);
    const shared = asObject(asObject(workspace.workspace).dependencies);
    const patched = asObject(asObject(workspace.patch)["crates-io"]);
    const pathIn = (base: string | undefined, entry: unknown): string[] =>
      asStrings(asObject(entry).path).map((path) => joined(base ?? "", path));
    const nameIn = (place: string): string[] => asStrings(asObject(manifestIn(place).lib).name);

    const crates = new Map<string, string>();
    for (const section of [manifest, ...Object.values(asObject(manifest.target)).map(asObject)]) {
      for (const [name, entry] of DEPENDENCIES.flatMap((kind) => Object.entries(asObject(section[kind])))) {
        const inherited = asObject(entry).workspace ? shared[name] : undefined;
        const [place] = [...pathIn(folder, entry), ...pathIn(home, inherited), ...pathIn(home, patched[name])];
        if (place === undefined) continue;
        const isRenamed = asObject(inherited ?? entry).package !== undefined;
        crates.set(crateName(isRenamed ? name : (nameIn(place)[0] ?? name)), libraryIn(place));
      }
    }
    const [own] = [...nameIn(folder), ...asStrings(asObject(manifest.package).name)];
    return own === undefined ? crates : crates.set(crateName(own), libraryIn(folder));
  });

  return {
    libraries: () => filesNamed(project, "Cargo.toml").map(folderOf).map(libraryIn),
    named(name, file) {
      const folder = packageAround(folderOf(file));
      return folder === undefined ? undefined : cratesOf(folder).get(name);
    },
    editionOf(file) {
      const folder = packageAround(folderOf(file));
      return folder === undefined ? undefined : (asObject(manifestIn(folder).package).edition ?? "2015");
    },
  };
}
