// npm run bench [-- <part>…]. Every figure is a ratio or a count taken side by side in this one run.
import { cpus } from "node:os";

const PARTS: Record<string, () => Promise<{ run(): void | Promise<void> }>> = {
  gate: () => import("./gate.js"),
  map: () => import("./map.js"),
  edges: () => import("./edges.js"),
  lanes: () => import("./lanes.js"),
  memory: () => import("./memory.js"),
  report: () => import("./report.js"),
  speed: () => import("./speed.js"),
};

const given = process.argv.slice(2);
console.log(`Node ${process.version}, ${process.platform}, ${cpus().length} cores of ${cpus()[0]?.model}`);
if (given[0] === "ranking") await (await import("./ranking.js")).run(given.slice(1));
else if (given[0] === "recall") await (await import("./recall.js")).run(given.slice(1));
else {
  for (const name of given.length > 0 ? given : Object.keys(PARTS)) {
    const part = PARTS[name];
    if (part === undefined)
      throw new Error(`No part is called ${name}. There are: ${Object.keys(PARTS).join(", ")}, ranking, recall`);
    await (await part()).run();
  }
}
