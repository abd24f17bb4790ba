// CommonJS, because a hook runs on every edit and Node's ESM loader alone would add a quarter to its time.
const { existsSync } = require("node:fs");

if (!existsSync(`${__dirname}/../dist/hook.cjs`)) require("./unbuilt.js");
else require("./load.js")(process.argv[2] === "hook" ? "hook.cjs" : "cli.cjs");
