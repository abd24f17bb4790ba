// The sandboxed side of the drive's relay.
import { connect } from "node:net";
import { json } from "node:stream/consumers";
import { isRelayed, type RelayReply } from "../drive/relay.js";
import { LIMITS } from "../memory/record.js";
import { pipedText } from "./stdin.js";

/** Only arguments cross the relay. */
async function withPipedBody(args: readonly string[]): Promise<readonly string[]> {
  const isPut = args.find((arg) => arg !== "--json") === "memory" && !args.includes("--help");
  const body = args.find((arg, at) => arg.startsWith("--body=") || args[at - 1] === "--body");
  const isPiped = body === undefined || body === "-" || body === "--body=-";
  return isPut && isPiped ? [...args, `--body=${await pipedText(LIMITS.body)}`] : args;
}

/** Undefined for a command that needs nothing from outside the sandbox. */
export async function askDrive(address: string, args: readonly string[]): Promise<RelayReply | undefined> {
  if (!isRelayed(args)) return undefined;
  const [port, secret] = address.split(":");
  const request = [secret, ...(await withPipedBody(args))].join("\0");
  return (await json(connect(Number(port), "127.0.0.1").end(request))) as RelayReply;
}
