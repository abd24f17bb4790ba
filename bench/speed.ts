// What each command and hook costs, in starts of a bare Node. SIZE=<name> times one repository alone.
import { readFileSync } from "node:fs";
import type { Command } from "commander";
import type { Context } from "../src/cli/context.js";
import { createProgram } from "../src/cli/program.js";
import { printTable, withCleanUp } from "./measure.js";
import { SCENES } from "./speed/scenes.js";
import { type Scale, type Stage, setStage } from "./speed/stage.js";

const SCALES: Scale[] = [
  { corpus: "small", notes: 20, runs: 5 },
  { corpus: "ordinary", notes: 300, runs: 50 },
  { corpus: "large", notes: 10_000, runs: 500 },
];

function commandsOf({ commands }: Command): string[] {
  return commands.flatMap((one) =>
    one.commands.length > 0 ? commandsOf(one).map((sub) => `${one.name()} ${sub}`) : one.name(),
  );
}

export async function run(): Promise<void> {
  const stages: (Stage & Scale)[] = [];
  for (const scale of SCALES.filter(({ corpus }) => (process.env.SIZE ?? corpus) === corpus)) {
    await withCleanUp(async (t) => {
      const stage = await setStage(t, scale);
      for (const scene of SCENES) await scene(stage);
      stages.push({ ...stage, ...scale });
    });
  }
  const names = [...(stages[0]?.figures.keys() ?? [])];
  const shown = (times = 0): string => times.toFixed(times < 2 ? 2 : times < 20 ? 1 : 0);
  printTable("Wall time, in bare Node starts", [
    [
      "Files; notes; past runs",
      ...stages.map(({ files, notes, runs }) => [files, notes, runs].map((n) => n.toLocaleString("en")).join("; ")),
    ],
    ...names.map((name) => [name, ...stages.map(({ figures }) => shown(figures.get(name)))]),
  ]);
  const all = [
    ...commandsOf(createProgram({} as Context)),
    ...(readFileSync("hooks/hooks.json", "utf8").match(/hook \w+/g) ?? []),
  ];
  const untimed = all.filter((command) => !names.some((name) => name.startsWith(`\`${command}\``)));
  if (untimed.length > 0) throw new Error(`No scene times: ${untimed.join(", ")}`);
}
