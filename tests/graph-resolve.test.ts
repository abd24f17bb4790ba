import assert from "node:assert/strict";
import { test } from "node:test";
import { project } from "./support/project.js";

/** `a > b` for an import that can make a cycle, `a ~ b` for one that cannot, and `a ? specifier` for an unresolved one. */
function importsOf(t, files: Record<string, string>): string[] {
  const { edges, violations } = project(t, files).json(0, "graph", "--format", "edges");
  return [
    ...edges.map(({ from, to, makesCycle }) => `${from} ${makesCycle ? ">" : "~"} ${to}`),
    ...violations
      .filter(({ rule }) => rule === "unresolved")
      .map(({ file, message }) => `${file} ? ${message.split(": ")[1]}`),
  ].sort();
}

const empty = (...paths: string[]) => Object.fromEntries(paths.map((path) => [path, ""]));

test("every form of import in TypeScript and JavaScript, and nothing that only looks like one", (t) => {
  const files = {
    ...empty(
      "b.ts",
      "c.tsx",
      "d/index.js",
      "e.json",
      "f.mts",
      "g.ts",
      "h.ts",
      "i.ts",
      "j.ts",
      "l.ts",
      "no.ts",
      "m.svg",
    ),
    "k.ts": "export interface Shape {}\nexport const value = 1;",
    "a.ts": `/// <reference path="l.ts" />
import def, {
  x, // from "./no"
} from "./b.js";
export * as c from './c'
import d = require("./d");
const later = async () => [require("./e.json"), await import(/* chunk */ \`./f.mjs\`)];
import type { G } from "./g";
import { type H } from "./h";
export type * from "./i";
let j: import("./j").J;
import { Shape } from "./k";
import "./m.svg?raw"; import "./gone"; import "node:fs"; import "react";
const text = 'import "./no"', other = \`require("./no")\`; loader.require("./no"); import(\`./\${no}\`);`,
  };
  const expected = [
    ">b.ts",
    ">c.tsx",
    ">d/index.js",
    ">e.json",
    ">f.mts",
    ">m.svg",
    "?./gone",
    ..."ghijkl".split("").map((name) => `~${name}.ts`),
  ];
  assert.deepEqual(
    importsOf(t, files),
    expected.map((one) => `a.ts ${one[0]} ${one.slice(1)}`),
  );
});

test("tsconfig paths and baseUrl, inherited and as people write them", (t) => {
  const files = {
    ...empty("app/src/ui/button.ts", "app/src/util.ts", "shared/log.ts", "web/src/x.ts"),
    "base.json":
      '\uFEFF{ // shared\r\n "compilerOptions": { "baseUrl": "app", "paths": { "@/*": ["gen/*", "src/*"], "@/log": ["../shared/log"], }, }, }',
    "app/tsconfig.json": '{ "extends": "../base" }',
    "app/src/main.ts": 'import "@/ui/button"; import "@/log"; import "src/util"; import "@/gone"; import "lodash";',
    "web/tsconfig.json": '{ "references": [{ "path": "./tsconfig.app.json" }] }',
    "web/tsconfig.app.json": '{ "compilerOptions": { "paths": { "~/*": ["./src/*"] } } }',
    "web/main.ts": 'import "~/x"; import "@/log";',
  };
  assert.deepEqual(importsOf(t, files), [
    "app/src/main.ts > app/src/ui/button.ts",
    "app/src/main.ts > app/src/util.ts",
    "app/src/main.ts > shared/log.ts",
    "app/src/main.ts ? @/gone",
    "web/main.ts > web/src/x.ts",
  ]);
});

test("workspace packages lead through their exports to the source", (t) => {
  const exports = { ".": { types: "./dist/index.d.ts", import: "./dist/index.js" }, "./tools/*": "./dist/tools/*.js" };
  const files = {
    ...empty(
      "libs/ui/src/index.ts",
      "libs/ui/src/tools/pad.ts",
      "libs/ui/src/secret.ts",
      "libs/old/main.js",
      "app/db.ts",
      "fixtures/react/index.js",
    ),
    "pnpm-workspace.yaml": "packages:\n  - 'libs/*' # all\n  - app\n",
    "libs/ui/package.json": JSON.stringify({ name: "@shop/ui", exports }),
    "libs/old/package.json": JSON.stringify({ name: "old", main: "main" }),
    "fixtures/react/package.json": JSON.stringify({ name: "react" }),
    "app/package.json": JSON.stringify({ name: "app", imports: { "#db": "./db.js" } }),
    "app/a.ts": ["@shop/ui", "@shop/ui/tools/pad", "@shop/ui/secret", "old", "#db", "react"]
      .map((name) => `import "${name}";`)
      .join("\n"),
  };
  assert.deepEqual(importsOf(t, files), [
    "app/a.ts > app/db.ts",
    "app/a.ts > libs/old/main.js",
    "app/a.ts > libs/ui/src/index.ts",
    "app/a.ts > libs/ui/src/tools/pad.ts",
    "app/a.ts ? @shop/ui/secret",
  ]);
});

test("Python's relative, absolute and namespace imports", (t) => {
  const files = {
    ...empty(
      "src/shop/__init__.py",
      "src/shop/db/__init__.py",
      "src/shop/db/rows.py",
      "src/shop/json.py",
      "src/shop/kinds.py",
      "src/shop/late.py",
      "tools/seed.py",
    ),
    "src/shop/__init__.py": "VERSION = 1",
    "src/shop/cart.py": `"""import shop.json"""
import json, shop.db.rows as rows
from . import VERSION, deleted
from .gone import x
if typing.TYPE_CHECKING:
    from shop.kinds import Kind
def f():
    from shop import (
        late,  # json
    )`,
    "tests/test_cart.py": "from shop.cart import f\nfrom tools import seed\nimport shop.missing, numpy",
  };
  assert.deepEqual(importsOf(t, files), [
    "src/shop/cart.py > src/shop/__init__.py",
    "src/shop/cart.py > src/shop/db/rows.py",
    "src/shop/cart.py > src/shop/late.py",
    "src/shop/cart.py ? .gone",
    "src/shop/cart.py ? deleted",
    "src/shop/cart.py ~ src/shop/kinds.py",
    "tests/test_cart.py > src/shop/cart.py",
    "tests/test_cart.py > tools/seed.py",
    "tests/test_cart.py ? shop.missing",
  ]);
});

test("Go's modules and replacements lead to packages, which tests and generators make no cycle of", (t) => {
  const files = {
    "go.mod": "module example.com/shop\nrequire example.com/shop/v2 v2.0.0\nreplace example.com/lib => ./lib\n",
    "lib/go.mod": "module example.com/fork\n",
    "lib/lib.go": "package lib",
    "cart/cart.go":
      'package cart\nimport (\n\t"fmt"\n\tstore "example.com/shop/db"\n\t_ "example.com/lib"\n\t"example.com/shop/v2/x"\n\t"example.com/shop/gone"\n)',
    "db/db.go": "package db",
    "db/db_test.go": 'package db_test\nimport "example.com/shop/cart"',
    "db/generate.go": 'package main\nimport "example.com/shop/cart"',
  };
  assert.deepEqual(importsOf(t, files), [
    "cart/cart.go > db/",
    "cart/cart.go > lib/",
    "cart/cart.go ? example.com/shop/gone",
    "db/db_test.go > cart/",
    "db/generate.go > cart/",
  ]);
  const repo = project(t, files);
  const cycles = () => repo.json(0, "graph").violations.filter(({ rule }) => rule === "cycles");
  assert.deepEqual(cycles(), []);
  repo.write({ "db/more.go": 'package db\nimport "example.com/shop/cart"' });
  assert.deepEqual(cycles()[0].files.sort(), ["cart/cart.go", "db/more.go"]);
});

test("Rust's modules, use trees, written paths and workspace crates", (t) => {
  const files = {
    ...empty("app/src/db/rows.rs", "app/src/sys/unix.rs", "util/src/text.rs"),
    "Cargo.toml": '[workspace]\n[workspace.dependencies]\nshop-util = { path = "util" }',
    "util/Cargo.toml": '[package]\nname = "shop-util"',
    "util/src/lib.rs": "pub mod text;",
    "app/Cargo.toml": '[package]\nname = "app"\nedition = "2021"\n[dependencies]\nshop-util.workspace = true',
    "app/src/main.rs": 'mod cart; mod db; mod gone;\n#[path = "sys/unix.rs"]\nmod os;',
    "app/src/db/mod.rs": "pub mod rows;\npub use rows::Row;",
    "app/src/cart.rs": `use crate::{db::{self, rows::Row as R}, nowhere::X};
use std::fmt; // use crate::Config;
fn f() { shop_util::text::pad(); }
mod tests { use super::*; use super::super::os::open; }`,
  };
  assert.deepEqual(importsOf(t, files), [
    "app/src/cart.rs > app/src/db/mod.rs",
    "app/src/cart.rs > app/src/db/rows.rs",
    "app/src/cart.rs > app/src/main.rs",
    "app/src/cart.rs > app/src/sys/unix.rs",
    "app/src/cart.rs > util/src/text.rs",
    "app/src/cart.rs ? crate::nowhere::X",
    "app/src/db/mod.rs ~ app/src/db/rows.rs",
    "app/src/main.rs ? mod gone",
    "app/src/main.rs ~ app/src/cart.rs",
    "app/src/main.rs ~ app/src/db/mod.rs",
    "app/src/main.rs ~ app/src/sys/unix.rs",
    "util/src/lib.rs ~ util/src/text.rs",
  ]);
});

test("Java's imports go by declared package, and a star only to the classes in use", (t) => {
  const inPackage = (name: string, ...classes: string[]) =>
    Object.fromEntries(classes.map((one) => [`lib/${name}/${one}.java`, `package shop.${name};`]));
  const files = {
    ...inPackage("db", "Row", "Sql", "Pool"),
    ...inPackage("ui", "Used", "Unused"),
    "Cart.java": `package shop;
import shop.db.Row.Cell; import static shop.db.Sql.*; import shop.db.Gone; import shop.ui.*; import java.util.List;
class Cart { Used used = new shop.db.Pool(); /* Unused */ }`,
  };
  assert.deepEqual(importsOf(t, files), [
    "Cart.java > lib/db/Pool.java",
    "Cart.java > lib/db/Row.java",
    "Cart.java > lib/db/Sql.java",
    "Cart.java > lib/ui/Used.java",
    "Cart.java ? shop.db.Gone",
  ]);
});

test("an import of what git ignores is not unresolved", (t) => {
  const files = {
    ".gitignore": "gen/\nversion.ts\n",
    "a.ts": 'import "./gen/api"; import "./version.js"; import "./typo";',
  };
  assert.deepEqual(importsOf(t, files), ["a.ts ? ./typo"]);
});

test("prose in JSX neither hides an import nor makes one, and code inside markup counts", (t) => {
  const files = {
    ...empty("b.ts", "c.png", "d.ts", "no.ts"),
    "a.tsx": `const id = <T,>(x: T) => x;
const A = () => <p title="it's">Drop image/* here, press \` or // {/* don't */}
import x from "./no"
  <img src={require("./c.png")} />{a < b ? <i>"</i> : \`\${require("./d")}\`}</p>;
export const B = lazy(() => import("./b"));`,
  };
  assert.deepEqual(importsOf(t, files), ["a.tsx > b.ts", "a.tsx > c.png", "a.tsx > d.ts"]);
});

test("a name is a type only if nothing gives it a value, also through barrels", (t) => {
  const files = {
    "shape.ts": "interface Shape {}\nexport { Shape };\nexport type Kind = 1;\nexport const A = 1, Kind = 2;",
    "all.ts": 'export * from "./shape";',
    "a.ts": 'import { Shape } from "./all";',
    "b.ts": 'import { Kind } from "./all";',
  };
  assert.deepEqual(importsOf(t, files), ["a.ts ~ all.ts", "all.ts > shape.ts", "b.ts > all.ts"]);
});

test("Python's own project comes before another's package of the same name", (t) => {
  const files = {
    ...empty("api/app/routes.py", "jobs/pyproject.toml", "jobs/app/__init__.py"),
    "api/app/main.py": "from app import routes",
  };
  assert.deepEqual(importsOf(t, files), ["api/app/main.py > api/app/routes.py"]);
});

test("a Rust path may start from a name that a use or a star brought in", (t) => {
  const files = {
    "src/lib.rs": "mod a; mod b; mod ui { pub mod button; }",
    "src/ui/button.rs": "use super::*; use crate::*;",
    "src/a.rs": "use crate::*;\nfn f() { ui::button::draw() }",
    "src/b.rs": "use crate::ui as view;\nfn f() { view::button::draw() }",
  };
  const toButton = importsOf(t, files).filter((edge) => edge.endsWith("> src/ui/button.rs"));
  assert.deepEqual(toButton, ["src/a.rs > src/ui/button.rs", "src/b.rs > src/ui/button.rs"]);
});
