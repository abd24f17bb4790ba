import { styleText } from "node:util";
import { count, lines, oneLine } from "../core/text.js";
import { findRepo } from "../git/repo.js";
import { examine, type Finding } from "../setup/doctor/doctor.js";
import type { Context } from "./context.js";

const COLOURS = { ok: "green", fixed: "green", warn: "yellow", fail: "red" } as const;

function describe({ status, name, detail, fix }: Finding): string {
  const hasColour = process.stdout.isTTY && process.stdout.hasColors();
  const label = hasColour ? styleText(COLOURS[status], status.padEnd(5)) : status.padEnd(5);
  return lines(`${label} ${name}: ${oneLine(detail, 400)}`, fix && `      ${fix}`);
}

/** Text comes a finding at a time, since a check may take a minute. */
export async function doctor(context: Context, { fix = false, json = false }): Promise<void> {
  const findings: Finding[] = [];
  for await (const finding of examine(findRepo(process.cwd()), fix)) {
    findings.push(finding);
    if (!json) context.print(finding, describe(finding));
  }
  const faults = findings.filter(({ status }) => status === "fail").length;
  const text = lines(
    faults > 0 ? `${count(faults, "fault")} to put right` : "No faults",
    findings.some(({ repairable }) => repairable) && "To repair what is safe, run lh doctor --fix",
  );
  context.print({ ok: faults === 0, findings }, text, faults > 0 ? 1 : 0);
}
