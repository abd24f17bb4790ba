import type { Command } from "commander";
import { bestEffort } from "../core/errors.js";
import { count } from "../core/text.js";
import type { Context } from "./context.js";

export function addPrePush(program: Command, context: Context): void {
  program
    .command("pre-push", { hidden: true })
    .description("refuse a push that has no passing receipt; git's hook calls this with the refs on stdin")
    .argument("<remote>")
    .argument("[url]")
    .action(async (remote: string) => {
      const repo = context.repo();
      const [{ text }, { provePushes }, { rejoinHook }] = await Promise.all([
        import("node:stream/consumers"),
        import("../flow/pre-push.js"),
        import("../setup/shared-hook.js"),
      ]);
      bestEffort(() => rejoinHook(repo));
      const pushes = await provePushes(repo, remote, await text(process.stdin), context.progress);
      // Git's own stdout may be read by a program, as under --porcelain.
      if (program.opts().json) context.print({ pushes }, "");
      else if (pushes.length > 0) context.progress(`lh: ${count(pushes.length, "ref")} may be pushed`);
    });
}
