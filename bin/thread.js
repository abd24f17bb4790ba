// Where a thread that reads source files starts.
require("./load.js")("read-worker.cjs");
