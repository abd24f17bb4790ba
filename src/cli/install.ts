import { Argument, type Command } from "commander";
import { HOST_NAMES, type HostName } from "../hosts/detect.js";
import type { Context } from "./context.js";

const load = (): Promise<typeof import("./install-actions.js")> => import("./install-actions.js");

export function addInstall(program: Command, context: Context): void {
  program
    .command("install")
    .description("register this package as a host's plugin, and grant it this repository's lanes folder")
    .addArgument(new Argument("[host]", "only this one, not each that is on PATH").choices(HOST_NAMES))
    .action(async (host?: HostName) => (await load()).install(context, host));
}

export function addUninstall(program: Command, context: Context): void {
  program
    .command("uninstall")
    .description("take the plugin out of the hosts, or lh out of this repository")
    .addArgument(new Argument("[host]", "only this one").choices(HOST_NAMES))
    .option("--repo", "take back what lh init did here; notes and unmerged work stay")
    .action(async (host: HostName | undefined, { repo }: { repo?: boolean }) =>
      (await load())[repo ? "uninstallRepo" : "uninstall"](context, host),
    );
}
