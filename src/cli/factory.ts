import { type Command, InvalidArgumentError } from "commander";
import type { Context } from "./context.js";

function ticketNumber(text: string): number {
  const digits = /^(?:#|.*\/issues\/)?([1-9]\d{0,9})$/.exec(text)?.[1];
  if (digits) return Number(digits);
  throw new InvalidArgumentError("It must be a ticket's number.");
}

const load = (): Promise<typeof import("./factory-actions.js")> => import("./factory-actions.js");

export function addFactory(program: Command, context: Context): void {
  const factory = program.command("factory").description("turn labelled tickets into draft pull requests");
  factory
    .command("sweep")
    .description("make one pass: build labelled tickets, and follow earlier ones through CI, review and close")
    .argument("[tickets...]", "only these", (text, earlier: number[] = []) => [...earlier, ticketNumber(text)])
    .option("--dry-run", "only say what is due")
    .action(async (tickets: number[], { dryRun = false }) => (await load()).sweepAll(context, tickets, dryRun));
  factory
    .command("start")
    .description("do one ticket now, with fresh attempts if it had stopped")
    .argument("<ticket>", "its number", ticketNumber)
    .action(async (ticket: number) => (await load()).start(context, ticket));
  factory
    .command("status")
    .description("list the tickets, and the most frequent failures")
    .action(async () => (await load()).status(context));
  factory
    .command("replay")
    .description("make every logged decision again from its facts, and count those that differ")
    .action(async () => (await load()).replayAll(context));
}
