import type { Command } from "commander";
import { lines } from "../core/text.js";
import type { Shipped } from "../flow/ship.js";
import { type Context, runOption } from "./context.js";

function describe({ branch, remote, pull, caveat }: Shipped): string {
  return lines(
    remote === null ? "There is no remote to push to" : `Pushed ${branch} to ${remote}`,
    pull ? `Pull request: ${pull.url}` : `There is no forge, so a person merges it with: git merge ${branch}`,
    caveat,
  );
}

export function addShip(program: Command, context: Context): void {
  program
    .command("ship")
    .description("push a run's verified branch, and open or update its draft pull request")
    .addOption(runOption())
    .action(async ({ run }: { run?: string }) => {
      const repo = context.repo();
      const [{ ship }, { describeCost }] = await Promise.all([import("../flow/ship.js"), import("../report/cost.js")]);
      const shipped = await ship(repo, run, (own) => describeCost(repo, own), context.progress);
      context.about({ run: shipped.run });
      context.print(shipped, describe(shipped));
    });
}
