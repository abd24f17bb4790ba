import { Html } from "./html.js";

export const STYLE = new Html(`
:root { color-scheme: light dark; --page: #fbfaf8; --card: #fff; --ink: #1d2025; --faint: #61676f; --rule: #e3e1dc;
  --good: #1a7f4b; --bad: #c2352b; --warn: #946200; --idle: #6b727c; --build: #3566c9; --review: #8352c5; --other: #8b939e; }
@media (prefers-color-scheme: dark) { :root { --page: #131519; --card: #1b1e24; --ink: #e6e8eb; --faint: #9ba2ac; --rule: #2e333b;
  --good: #4cc38a; --bad: #f2766b; --warn: #e0ac3f; --idle: #9ba2ac; --build: #6b9af5; --review: #b08cec; --other: #6b7480; } }
* { box-sizing: border-box; }
body { margin: 0 auto; padding: 24px 16px 48px; max-width: 1040px; background: var(--page); color: var(--ink);
  font: 15px/1.45 system-ui, sans-serif; overflow-wrap: anywhere; font-variant-numeric: tabular-nums; }
h1 { margin: 4px 0 16px; font-size: 1.5rem; line-height: 1.25; }
h2 { margin: 0 0 12px; font-size: 1rem; }
p, ul { margin: 6px 0; } ul { padding-left: 20px; }
small, th, dt, .faint { color: var(--faint); font-weight: 400; font-size: 13px; }
section { margin-top: 14px; padding: 16px; min-width: 0; background: var(--card); border: 1px solid var(--rule); border-radius: 10px; }
.pair { display: grid; gap: 0 14px; grid-template-columns: repeat(auto-fit, minmax(min(100%, 380px), 1fr)); }
dl { display: flex; flex-wrap: wrap; gap: 8px 36px; margin: 0; } dd { margin: 0; font-size: 1.25rem; font-weight: 600; }
table { width: 100%; border-collapse: collapse; }
th, td { padding: 4px 0 4px 10px; text-align: right; } td + td { overflow-wrap: normal; }
th:first-child, td:first-child { padding-left: 0; text-align: left; } td { border-top: 1px solid var(--rule); }
.good { --tone: var(--good); } .bad { --tone: var(--bad); } .warn { --tone: var(--warn); } .idle { --tone: var(--idle); }
.build { --tone: var(--build); } .review { --tone: var(--review); } .other { --tone: var(--other); }
.tag { display: inline-block; margin: 2px 4px 2px 0; padding: 0 8px; border-radius: 10px; font-size: 13px; color: var(--tone); border: 1px solid; }
.row { display: grid; grid-template-columns: minmax(76px, 14%) 1fr; gap: 10px; align-items: center; padding: 5px 0; }
.row + .row { border-top: 1px solid var(--rule); }
.track { position: relative; height: 30px; overflow: hidden; }
.track > * { position: absolute; top: 0; height: 20px; min-width: 3px; overflow: hidden; white-space: nowrap; text-indent: 4px;
  border-radius: 4px; background: var(--tone); color: var(--card); font-size: 12px; line-height: 20px; box-shadow: -1px 0 var(--card); }
.track > .check { top: 23px; height: 6px; }
@media (max-width: 640px) { .track > * { font-size: 0; } }
.axis { display: flex; justify-content: space-between; }
.key { display: inline-block; width: 10px; height: 10px; margin: 0 4px 0 12px; border-radius: 3px; background: var(--tone); }
.share { height: 5px; min-width: 2px; margin: 2px 0; border-radius: 3px; background: var(--build); }
.scroll { overflow-x: auto; } svg { display: block; margin: auto; }
svg rect { fill: var(--card); stroke: var(--tone); stroke-width: 1.5; } svg path { fill: none; stroke: var(--other); stroke-width: 1.5; }
svg text { fill: var(--ink); font-size: 13px; text-anchor: middle; } svg text + text { fill: var(--tone); font-size: 12px; }
details { padding: 6px 0; border-top: 1px solid var(--rule); } summary { cursor: pointer; }
pre { margin: 6px 0; padding: 10px; max-height: 320px; overflow: auto; border-radius: 6px; background: var(--page); font-size: 12px; }
`);
