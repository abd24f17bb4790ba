// Loads the bundles in dist/ with their bytecode, as compiling them would cost most commands more than their work does.
// Node's own compile cache needs version 22.
const fs = require("node:fs");
const { dirname, sep } = require("node:path");
const { Script } = require("node:vm");

const DIST = `${dirname(__dirname)}${sep}dist`;
const BYTECODE = `${DIST}/bytecode/${process.arch}-${process.versions.v8}`;
const modules = new Map();
let isCompiled = fs.existsSync(BYTECODE);

function scriptOf(name, cachedData) {
  const filename = DIST + sep + name;
  const source = `(function (module, exports, require, __filename, __dirname) {${fs.readFileSync(filename, "utf8")}\n})`;
  return new Script(source, { filename, cachedData });
}

/** Runs once for each version of Node. Where the package is read-only, lh only starts more slowly. */
function compile() {
  const draft = `${BYTECODE}.${process.pid}`;
  try {
    fs.mkdirSync(draft, { recursive: true });
    const { setFlagsFromString } = require("node:v8");
    const names = fs.readdirSync(DIST).filter((name) => name.endsWith(".cjs"));
    // Otherwise V8 would leave each function until its first call. It accepts bytecode only under the flags it was saved with.
    setFlagsFromString("--no-lazy");
    const scripts = names.map((name) => scriptOf(name));
    setFlagsFromString("--lazy");
    for (const [at, name] of names.entries()) fs.writeFileSync(`${draft}/${name}`, scripts[at].createCachedData());
    fs.renameSync(draft, BYTECODE);
    isCompiled = true;
  } catch {
    if (fs.existsSync(draft)) fs.rmSync(draft, { recursive: true });
  }
}

function load(name) {
  if (!modules.has(name)) {
    const module = { exports: {} };
    const run = scriptOf(name, isCompiled ? fs.readFileSync(`${BYTECODE}/${name}`) : undefined).runInThisContext();
    run(
      module,
      module.exports,
      (id) => (id.startsWith("./") ? load(id.slice(2)) : require(id)),
      DIST + sep + name,
      DIST,
    );
    // No export changes once its bundle has run, and a getter would slow every loop that uses one.
    modules.set(name, { __esModule: true, ...module.exports });
  }
  return modules.get(name);
}

if (!isCompiled) compile();
module.exports = load;
