import { addTo } from "../../../core/groups.js";
import { once } from "../../../core/once.js";
import { folderOf, nameOf } from "../../paths.js";
import { nearest, type Project, type Resolver, type Target } from "./resolver.js";

const ON_THE_JVM = /\.(?:kt|scala|groovy)$/;
const MAKES_CLASSES = /\.(?:proto|avsc|thrift|g4|java\.in)$/;
const GENERATED = /^(?:R|BuildConfig|AutoValue_.*|Dagger.*|Immutable.*|Q[A-Z].*|.*(?:_|Proto|Grpc|OuterClass))$/;

export function javaResolver(project: Project): Resolver {
  const index = once(() => {
    const classes = new Map<string, string[]>();
    const folders = new Map<string, string>();
    for (const path of project.paths().filter((one) => one.endsWith(".java"))) {
      const name = project.ties(path).package;
      if (name === undefined) continue;
      addTo(classes, `${name}.${nameOf(path).slice(0, -".java".length)}`, path);
      folders.set(name, folderOf(path));
    }
    // Another language's file may hold any number of classes, by any names.
    const mixed = [...new Set(project.paths().flatMap((path) => (ON_THE_JVM.test(path) ? `/${folderOf(path)}` : [])))];
    return { classes, folders, mixed, generates: project.paths().some((path) => MAKES_CLASSES.test(path)) };
  });

  return (importer, { specifier, names }) => {
    const { classes, folders, mixed, generates } = index();
    const classNamed = (name: string): Target[] => {
      const path = nearest(importer, classes.get(name) ?? [], (one) => one);
      return path === undefined ? [] : [{ path }];
    };
    // What follows the class is a nested class, a static member or `*`.
    const parts = specifier.split(".");
    for (let length = parts.length; length > 1; length--) {
      const found = classNamed(parts.slice(0, length).join("."));
      if (found.length > 0) return found;
    }
    const at = parts.findIndex((part) => /^[A-Z*]/.test(part));
    const [owner, name = ""] = [parts.slice(0, at).join("."), parts[at]];
    if (name === "*") return names.flatMap((used) => classNamed(`${owner}.${used}`));
    const folder = folders.get(owner);
    const mayBeElsewhere =
      generates || GENERATED.test(name) || mixed.some((one) => one.endsWith(`/${owner.replaceAll(".", "/")}`));
    return folder === undefined || mayBeElsewhere ? [] : [{ path: `${folder}/${name}.java`, missing: true }];
  };
}
