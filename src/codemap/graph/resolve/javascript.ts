import { isBuiltin } from "node:module";
import { exports as exported, imports as imported } from "resolve.exports";
import { remembered } from "../../../core/once.js";
import { folderOf, joined } from "../../paths.js";
import { asStrings } from "./manifests.js";
import { findPackages, type LocalPackage } from "./packages.js";
import type { Project, Resolver, Target } from "./resolver.js";
import { aliasFor, compilerOptionsFinder } from "./tsconfig.js";

const TYPED_FIRST = [
  ".ts",
  ".tsx",
  ".js",
  ".jsx",
  ".mjs",
  ".cjs",
  ".mts",
  ".cts",
  ".json",
  ".d.ts",
  ".vue",
  ".native.tsx",
  ".native.ts",
  ".native.js",
  ".ios.tsx",
  ".ios.ts",
  ".ios.js",
  ".svelte",
];
const PLAIN_FIRST = [".js", ".jsx", ...TYPED_FIRST];
/** TypeScript imports name the file that the compiler will write. */
const COMPILED = /\.(?:d\.)?([cm]?)[jt]sx?$/;
/** In the order that is likeliest to lead to a source file. */
const CONDITIONS = [
  { conditions: ["source", "development", "module"] },
  { require: true },
  { conditions: ["types"], browser: true },
];
const BUILD_FOLDER = /^(?:dist|lib|build|out|esm?|cjs)\/(?:(?:esm?|cjs|mjs|types|node|src)\/)?/;
/** Bundlers take `./icon.svg?raw` and `loader!./file`. */
const DECORATION = /^.*!|\?.*$/g;
const ENTRY_FIELDS = ["source", "module", "main", "types"];

export function javascriptResolver(project: Project): Resolver {
  const packages = findPackages(project);
  const optionsIn = compilerOptionsFinder(project, (specifier, folder) => {
    const found = packages.named(specifier, folder);
    return found && joined(found.folder, found.subpath);
  });
  const firstOf = <T>(candidates: readonly T[], find: (one: T) => string | undefined): string | undefined => {
    for (const candidate of candidates) {
      const found = find(candidate);
      if (found !== undefined) return found;
    }
    return undefined;
  };
  const existing = (path: string): string | undefined => (project.has(path) ? path : undefined);

  function asFile(path: string, typed: boolean): string | undefined {
    const [ending, kind] = COMPILED.exec(path) ?? [];
    const stem = path.slice(0, ending ? -ending.length : undefined);
    const originals = ending ? [`${stem}.${kind}ts`, `${stem}.tsx`] : [];
    return (
      firstOf(typed && !/tsx?$/.test(path) ? [...originals, path] : [path, ...originals], existing) ??
      firstOf(typed ? TYPED_FIRST : PLAIN_FIRST, (extension) => existing(path + extension)) ??
      (ending && firstOf([`${stem}.jsx`, `${stem}.d.${kind}ts`], existing))
    );
  }

  /** A manifest names built files, which are seldom committed. Their sources are what the import depends on. */
  function entryOf({ folder }: LocalPackage, entry: string, typed: boolean): string | undefined {
    const path = joined(folder, entry);
    const { outDir, rootDir = joined(folder, "src") } = optionsIn(folder);
    const places = [
      ...(outDir && path.startsWith(`${outDir}/`) ? [joined(rootDir, path.slice(outDir.length + 1))] : []),
      path,
      joined(folder, joined("", entry).replace(BUILD_FOLDER, "src/")),
    ];
    const asSource = (place: string): string | undefined =>
      asFile(place, typed) ?? asFile(place.replace(COMPILED, ""), typed) ?? asFile(joined(place, "index"), typed);
    return firstOf(places, asSource);
  }

  function asFolder(folder: string, typed: boolean): string | undefined {
    const own = project.has(joined(folder, "package.json")) ? packages.around(folder) : undefined;
    const entries = ENTRY_FIELDS.flatMap((field) => asStrings(own?.manifest[field]));
    return (own && firstOf(entries, (entry) => entryOf(own, entry, typed))) ?? asFile(joined(folder, "index"), typed);
  }

  const atPath = (path: string, typed: boolean): string | undefined => asFile(path, typed) ?? asFolder(path, typed);
  const target = (found: string | undefined, expected: string): Target[] =>
    found === undefined ? [{ path: expected, missing: true }] : [{ path: found }];

  /** What a manifest's `exports` or `imports` gives, under any set of conditions. */
  function mapped({ manifest }: LocalPackage, entry: string): string[] {
    return CONDITIONS.flatMap((options) => {
      try {
        return (entry.startsWith("#") ? imported : exported)(manifest, entry, options) ?? [];
      } catch {
        return [];
      }
    });
  }

  function inPackage(own: LocalPackage & { subpath: string }, typed: boolean): Target[] {
    const { folder, manifest, subpath } = own;
    const entries = manifest.exports ? mapped(own, subpath) : [subpath];
    if (entries.length === 0) return target(undefined, joined(folder, subpath));
    const found =
      firstOf(entries, (entry) => (entry === "." ? asFolder(folder, typed) : entryOf(own, entry, typed))) ??
      atPath(joined(joined(folder, "src"), subpath), typed);
    // With no source in sight, a rule about the package's folder can still see the import.
    if (found !== undefined || !(manifest.exports || subpath === ".")) return target(found, joined(folder, subpath));
    const [entry = "."] = entries;
    const isBuilt = entry === "." || BUILD_FOLDER.test(joined("", entry)) || optionsIn(folder).outDir !== undefined;
    return isBuilt ? [{ path: joined(folder, "package.json") }] : target(undefined, joined(folder, entry));
  }

  function relative(specifier: string, folder: string, typed: boolean): Target[] {
    const path = joined(folder, specifier);
    const found = /(?:^|\/)\.{0,2}$/.test(specifier) ? asFolder(path, typed) : atPath(path, typed);
    if (found !== undefined) return [{ path: found }];
    const { rootDirs = [] } = optionsIn(folder);
    const root = rootDirs.find((one) => one === "" || path.startsWith(`${one}/`));
    const merged = root === undefined ? [] : rootDirs.map((other) => joined(other, `./${path.slice(root.length)}`));
    return target(
      firstOf(merged, (one) => atPath(one, typed)),
      path,
    );
  }

  function resolve(specifier: string, folder: string, typed: boolean): Target[] {
    // SvelteKit writes these at build time.
    if (specifier.startsWith("./$types")) return [];
    if (/^\.\.?(?:\/|$)/.test(specifier)) return relative(specifier, folder, typed);
    if (/^(?:\/|\w+:|$)/.test(specifier)) return [];
    const options = optionsIn(folder);
    const alias = aliasFor(options, specifier);
    const aliased = firstOf(alias?.targets ?? [], (path) => atPath(path, typed));
    if (aliased !== undefined) return [{ path: aliased }];
    if (isBuiltin(specifier)) return [];
    const fromBase = options.baseUrl === undefined ? undefined : atPath(joined(options.baseUrl, specifier), typed);
    if (fromBase !== undefined) return [{ path: fromBase }];

    const own = specifier.startsWith("#") ? packages.around(folder) : undefined;
    if (own?.manifest.imports) {
      const entries = mapped(own, specifier);
      const [first = `./${specifier}`] = entries;
      if (!first.startsWith(".")) return first.startsWith("#") ? [] : resolve(first, folder, typed);
      return target(
        firstOf(entries, (entry) => entryOf(own, entry, typed)),
        joined(own.folder, first),
      );
    }
    const named = packages.named(specifier, folder);
    if (named) return inPackage(named, typed);
    // A pattern that catches every specifier also catches those of installed packages.
    const [expected] = alias?.targets ?? [];
    const isLocal =
      expected !== undefined &&
      alias?.pattern !== "*" &&
      alias?.pattern !== "@*" &&
      !packages.isDependency(specifier, folder);
    return isLocal && !expected.includes("node_modules") ? target(undefined, expected) : [];
  }

  const [typedIn, plainIn] = [true, false].map((typed) =>
    remembered((folder: string) =>
      remembered((specifier: string) => resolve(specifier.replace(DECORATION, ""), folder, typed)),
    ),
  );
  return (importer, { specifier }) =>
    (/\.[cm]?jsx?$/.test(importer) ? plainIn : typedIn)?.(folderOf(importer))(specifier) ?? [];
}
