import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { languageOf } from "../src/codemap/languages/all.js";
import { readCode } from "../src/codemap/read/outline.js";
import { strip } from "../src/codemap/read/strip.js";
import { project } from "./support/project.js";

/** Each source hides a brace or a declaration in its strings and comments, and has a secret in a signature. */
const SAMPLES: Record<string, [source: string, shown: string]> = {
  "a.py": [
    `"""def hidden(): pass"""
LIMIT = {
    "a": 1,
}
@dataclass(frozen=True)
class Cart(Base):  # def no():
    async def total(self, key="hunter2",
                    *more) -> dict[str, int]:
        text = '''
def not_this(): pass'''
        def inner(): pass
if WINDOWS:
    def sep(): return f"{a}"`,
    "2 LIMIT\n6 class Cart(Base)\n 7 async total(key=…, *more) -> dict[str, int]\n13 sep()",
  ],
  "a.go": [
    `package shop
import "fmt"
const (
	Low Level = iota
)
type Cart[T any] struct { items []T }
var query = \`func Hidden() {
\`
func (c *Cart[T]) Add(item T, mark rune) (int, error) { return '}', nil }
func New() *Cart { /* } */ }
type Store interface { Get(key string) error }`,
    "4 const Low Level\n6 type Cart[T any] struct\n7 var query\n9 (c *Cart[T]) Add(item T, mark rune) (int, error)\n10 New() *Cart\n11 type Store interface\n 11 Get(key string) error",
  ],
  "a.rs": [
    `/* /* fn hidden() {} */ { */
#[derive(Debug)]
pub struct Cart<'a> { name: &'a str }
impl<'a> Cart<'a> {
    pub async fn add(&mut self, item: &'a str) -> [u8; 4] where Self: Sized { r#"}"hunter2"#; '}' }
}
cfg_net! {
    pub fn connect() {}
}
pub const KEY: &str = "hunter2";
#[cfg(test)]
mod tests { fn skipped() {} }`,
    "3 struct Cart<'a>\n4 impl<'a> Cart<'a>\n 5 async add(&mut self, item: &'a str) -> [u8; 4]\n8 connect()\n10 const KEY: &str",
  ],
  "A.java": [
    `package shop;
@Table(name = "hunter2", keys = {"a"})
public final class Cart<T> extends Base {
  String text = """
    } void hidden() {""";
  @Override public int add(T item) throws Full { return '}'; }
  enum Kind { A { void x() {} }; Kind next() { return A; } }
  record Line(int count) {}
}`,
    "3 class Cart<T> extends Base\n 6 int add(T item)\n 7 enum Kind\n 7 Kind next()\n 8 record Line(int count)",
  ],
  "a.cs": [
    `namespace Shop;
#region it's {
[Route("hunter2")]
public class Cart<T> : ICart where T : class {
  public int Count { get; set; }
  public async Task Add(string key = @"hunter2"" }") { var s = $"{key}"; }
  public bool IsEmpty() => Count == 0;
}`,
    "4 class Cart<T> : ICart\n 5 int Count\n 6 async Task Add(string key = …)\n 7 bool IsEmpty()",
  ],
  "a.c": [
    `#ifndef A_H
#define A_H
#define KEY "hunter2"
typedef struct { int n; } cart;
#if OLD
static char *name(int a) {
#else
static char *name(long a) {
#endif
  return "}";
}
int add(cart *c, int n);
#endif`,
    "3 #define KEY\n4 typedef cart\n6 static char *name(int a)\n12 int add(cart *c, int n)",
  ],
  "a.cpp": [
    `namespace shop {
template <class T> class SHOP_API Cart : public Base {
 public:
  explicit Cart(int n) : size(1'000) {}
  const T& at(const char* key = R"x(hunter2 })x") const;
};
void Cart::clear() { if (a) { } }
}`,
    "2 class Cart : public Base\n 4 Cart(int n)\n 5 const T& at(const char* key = …) const\n7 void Cart::clear()",
  ],
  "a.rb": [
    `module Shop
  class Cart < Base
    def self.open(key = %q(hunter2), mode: "hunter2") = new
    private def empty?
      <<~TEXT
        def hidden
      TEXT
    end
  end
end`,
    "2 class Cart < Base\n 3 self.open(key = …, mode: …)\n 4 empty?()",
  ],
  "a.php": [
    `<p>function hidden() {</p><?php
#[Route('/a')]
final class Cart extends Base {
  public static function add(array $items = [], $key = 'hunter2'): int { return <<<TEXT
    } function hidden() {
    TEXT; }
}
if (!function_exists('total')) { function total($cart) { return Cart::class; } }`,
    "3 class Cart extends Base\n 4 static add(array $items = [], $key = …): int\n8 total($cart)",
  ],
  "a.sh": ["cat <<EOF\nhidden() {\nEOF\nbuild() { :; }\nfunction clean {\n  :\n}", "4 build()\n5 clean()"],
  "a.jsx": [
    `export function Page() {
  const quote = /["'\`{]/, text = \`\${items.map((a) => \`\${a}}\`)} {\`;
  return <p>Don't see https://a.example/{id} or image/* {a ? 'x' : "y"}</p>;
}
export function after() {}`,
    "1 Page()\n5 after()",
  ],
  "a.tsx": [
    `export interface Store { size: number; find(id: string): Row }
export function Icon(label = <b>hunter2</b>) {
  if (halfFinished) {
}
export default supported && function adapter(config) {};`,
    "1 interface Store\n 1 find(id: string): Row\n2 Icon(label = …)\n5 adapter(config)",
  ],
  "bin/tool": ["#!/usr/bin/env python3\ndef main(): pass", "2 main()"],
  "a.h": [
    "ZEXTERN int ZEXPORT deflate(int flush);\nstatic BOOL ready(void);",
    "1 int deflate(int flush)\n2 static BOOL ready(void)",
  ],
  "a.vue": [
    `<template><p>it's function hidden() {</p></template>
<script setup lang="ts" generic="T extends A<B>">
function save(id: number) {}
</script>`,
    "3 save(id: number)",
  ],
};

for (const [path, [source, shown]] of Object.entries(SAMPLES)) {
  test(`${path} shows its declarations, however it is saved`, (t) => {
    const repo = project(t, { [`lf/${path}`]: source, [`crlf/${path}`]: `\uFEFF${source.replaceAll("\n", "\r\n")}` });
    assert.equal(repo.lh("index").stdout, `crlf/${path}\n${shown}\nlf/${path}\n${shown}\n`);
  });
}

test("the file that others use comes first in every language", (t) => {
  const users = (name: (n: number) => string, text: string) =>
    Object.fromEntries([1, 2, 3].map((n) => [name(n), text.replaceAll("N", String(n))]));
  const projects = [
    { "z.py": "def shared(): pass", ...users((n) => `a${n}.py`, "import z\ndef fN(): z.shared()") },
    { "z.go": "package p\nfunc shared() {}", ...users((n) => `a${n}.go`, "package p\nfunc fN() { shared() }") },
    { "Z.java": "class Shared {}", ...users((n) => `A${n}.java`, "class AN { Shared s; }") },
    { "z.rb": "class Shared\nend", ...users((n) => `a${n}.rb`, "class AN < Shared\nend") },
    { "z.c": "int shared() {}", ...users((n) => `a${n}.c`, "int fN() { return shared(); }") },
  ];
  for (const files of projects) assert.equal(project(t, files).json(0, "index").files[0].path, Object.keys(files)[0]);
});

test("no text makes a scanner throw or move a line", async () => {
  const pieces = Object.values(SAMPLES).flatMap(([source]) => source.match(/\w+|\W/g) ?? []);
  const edit = fc.tuple(fc.nat(), fc.nat(12), fc.constantFrom(...pieces));
  const property = fc.asyncProperty(
    fc.constantFrom(...Object.keys(SAMPLES)),
    fc.array(edit, { maxLength: 6 }),
    async (path, edits) => {
      const text = edits.reduce(
        (now, [at, cut, piece]) => now.slice(0, at % now.length) + piece + now.slice((at % now.length) + cut),
        SAMPLES[path][0],
      );
      const language = languageOf(path.replace("tool", "tool.py"));
      const lines = text.split("\n");
      const { code } = strip(language.extract?.(text) ?? text, language.lexicon);
      assert.equal(code.split("\n").length, lines.length);
      assert.equal((language.skeleton?.(code) ?? code).split("\n").length, lines.length);
      for (const { line, endLine } of (await readCode(language, text).outline()).definitions) {
        assert.ok(line >= 1 && line <= endLine && endLine <= lines.length + 1);
      }
    },
  );
  await fc.assert(property, { seed: 4, numRuns: 1500 });
});

test("a 50 MB file, deep nesting and text made to stall a pattern end neither the map nor the graph", (t) => {
  const repo = project(t);
  const endings = Object.keys(SAMPLES).map((path) => path.split(".")[1] ?? "bash");
  const stalls = {
    nested: `${"f(() => {\n".repeat(4000)}${"})\n".repeat(4000)}`,
    spaces: `import ${" ".repeat(200_000)}{`,
  };
  for (const ending of endings) {
    for (const [name, text] of Object.entries(stalls)) repo.write({ [`${name}.${ending}`]: text });
  }
  repo.write({ "huge.py": Buffer.alloc(50_000_000, "def f(): pass\n"), "ok.go": "package p\nfunc Fine() {}\n" });
  repo.write({ "abort.rb": `x = <<${"A".repeat(256)}\n`, "later.rb": "def survives; end\n" });
  assert.match(repo.lh("index", "--focus", "later.rb").stdout, /^later.rb\n1 survives/);
  assert.equal(repo.json(0, "index", "--task", "Fine").files[0].symbols[0].name, "Fine");
  assert.deepEqual(repo.json(0, "graph").violations, []);
});
