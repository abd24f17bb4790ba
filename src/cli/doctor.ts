import type { Command } from "commander";
import { count, lines, oneLine } from "../core/text.js";
import type { Context } from "./context.js";

export function addDoctor(program: Command, context: Context): void {
  program
    .command("doctor")
    .description("try everything that lh needs here, and say how to fix what fails")
    .option("--fix", "repair what can be repaired without loss")
    .action(async ({ fix = false }: { fix?: boolean }) => {
      const findings = await (await import("../setup/doctor/doctor.js")).examine(context.repo(), fix);
      const faults = findings.filter(({ status }) => status === "fail").length;
      const text = lines(
        findings.map(({ status, name, detail, fix }) =>
          lines(`${status.padEnd(5)} ${name}: ${oneLine(detail, 400)}`, fix && `      ${fix}`),
        ),
        faults > 0 && `${count(faults, "fault")} to put right`,
        findings.some(({ repairable }) => repairable) && "To repair what is safe, run lh doctor --fix",
      );
      context.print({ ok: faults === 0, findings }, text, faults > 0 ? 1 : 0);
    });
}
