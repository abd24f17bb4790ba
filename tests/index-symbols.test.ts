import assert from "node:assert/strict";
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { project } from "./support/project.js";

const shown = (t, path: string, lines: string[]): string[] =>
  project(t, { [path]: lines.join("\n") })
    .lh("index")
    .stdout.split("\n")
    .slice(1, -1);

test("TypeScript declarations show with their lines and one-line signatures", (t) => {
  const source = [
    "export abstract class Store<T> extends Base implements Closable {",
    "  static async open(",
    "    path: string, // where",
    "  ): Promise<void> {}",
    "  get size(): number { return 0; }",
    "  abstract get(key: string): T;",
    "  onClose = (code: number) => {};",
    "}",
    "export function pick(a: string): string;",
    "export function pick(a: unknown) { function hidden() {} }",
    "export interface Options extends Common { a: 1 }",
    "export type Id<T> = T;",
    "export enum Level { Low }",
    "export const limit: number = 5, twice = async <T>(x: T) => x;",
    "namespace Util { export function clamp() {} }",
    "export default function () {}",
  ];
  assert.deepEqual(shown(t, "a.ts", source), [
    "1 class Store<T> extends Base implements Closable",
    " 2 static async open(path: string): Promise<void>",
    " 5 get size(): number",
    " 6 get(key: string): T",
    " 7 onClose(code: number)",
    "9 pick(a: string): string",
    "11 interface Options extends Common",
    "12 type Id<T>",
    "13 enum Level",
    "14 const limit: number",
    "14 async twice<T>(x: T)",
    "15 namespace Util",
    " 15 clamp()",
    "16 default()",
  ]);
});

test("components show with their props", (t) => {
  const source = ["export const Row = memo(({ id }: Props) => <li>{id}</li>);", "export const Gap = () => <hr />;"];
  assert.deepEqual(shown(t, "a.tsx", source), ["1 Row({ id }: Props)", "2 Gap()"]);
});

test("CommonJS exports, prototypes, wrappers and the insides of long closures show", (t) => {
  const source = [
    'const fs = require("fs");',
    "exports.read = function (path) {};",
    "Queue.prototype.push = item => {};",
    "module.exports = { open(mode) {}, close: async () => {}, fs };",
    "(function () { function wrapped(a) {} })();",
    `function Renderer() { this.draw = function (scene) {}; const sort = () => {};${"\n".repeat(150)}}`,
  ];
  assert.deepEqual(shown(t, "a.cjs", source), [
    "2 read(path)",
    "3 Queue.push(item)",
    "4 open(mode)",
    "4 async close()",
    "5 wrapped(a)",
    "6 Renderer()",
    " 6 draw(scene)",
    " 6 sort()",
  ]);
});

test("no string's value is ever printed", (t) => {
  const source = [
    'export const KEY = "hunter2", TYPED: "hunter2" = `hunter2`;',
    'export function connect(user: string, quote = /"/, login = "hunter2", token = `hunter2`) {}',
    'export class Client extends withKey("hunter2") { @Header("hunter2") send(/* hunter2 */) {} "hunter2"() {} }',
    'export enum Keys { Live = "hunter2" }',
    'export const { fallback = "hunter2" } = process.env;',
    'export default { "hunter2": 1, key: "hunter2" };',
    `export function long(key = "${"hunter2".repeat(400)}") {}`,
    'export function broken(key = "hunter2) {}',
  ];
  const repo = project(t, { "a.ts": source.join("\n"), ".env": "KEY=hunter2" });
  const { stdout } = repo.lh("index", "--task", "hunter2");
  assert.match(stdout, /^2 connect\(user: string, quote = …, login = …, token = …\)$/m);
  assert.doesNotMatch(stdout + repo.lh("index", "--json").stdout, /hunter/);
});

test("broken, huge, deeply nested and oddly encoded files leave the rest of the map whole", (t) => {
  const repo = project(t);
  repo.write({
    "broken.ts": "export function before() {}\nconst = = {;\n",
    "huge.js": "function big() {}\n".repeat(200_000),
    "deep.js": `export const deep = ${"(\n".repeat(30_000)}1${")\n".repeat(30_000)};\n${"{\n".repeat(30_000)}`,
    "windows.ts": "\uFEFF// 🙂\r\n\r\nexport function crlf(\r\n  é: string,\r\n) {}\r\n",
    "latin1.js": Buffer.from("// caf\xe9\nfunction latin() {}\n", "latin1"),
    "-- [odd] näme.ts": "export function odd() {}\n",
  });
  const { status, stdout } = repo.lh("index", "--focus", "-- [odd] näme.ts");
  assert.equal(status, 0);
  assert.match(stdout, /^-- \[odd\] näme\.ts\n1 odd\(\)\n/);
  for (const line of ["1 before()", "3 crlf(é: string)", "2 latin()"]) assert.ok(stdout.includes(`\n${line}\n`), line);
  assert.doesNotMatch(stdout, /huge/);
});

test("links are not followed, and a line break in a name is escaped", { skip: process.platform === "win32" }, (t) => {
  const repo = project(t);
  repo.write({ "two\nlines.ts": "export const a = 1;\n", "../outside.ts": "export const outside = 1;\n" });
  symlinkSync("../outside.ts", join(repo.dir, "tracked.ts"));
  repo.commit();
  symlinkSync("loop.ts", join(repo.dir, "loop.ts"));
  symlinkSync(".", join(repo.dir, "self"));
  assert.equal(repo.lh("index").stdout, '"two\\nlines.ts"\n1 const a\n');
});

test("a constant keeps its annotation and its lines, however long the call that makes it", (t) => {
  const source = `import { dual } from "./dual.js";
export const map: {
  <A>(f: (a: A) => A): A
} = dual(2, (self, f) =>
  f(self))
export const take = dual<
  (n: number) => <A>(self: A) => A
>(
  2,
  (self, n) => self
)
export const last = (self) => self
`;
  const [{ symbols }] = project(t, { "a.ts": source }).json(0, "index").files;
  assert.deepEqual(
    symbols.map(({ line, signature }) => `${line} ${signature}`),
    ["2 const map: { <A>(f: (a: A) => A): A }", "6 const take", "12 last(self)"],
  );
});
