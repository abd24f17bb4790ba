import { connect } from "node:net";
import { json } from "node:stream/consumers";
import { isRelayed, type RelayReply } from "./relay.js";

/** Undefined for a command that needs nothing from outside the sandbox. */
export async function askDrive(address: string, args: readonly string[]): Promise<RelayReply | undefined> {
  if (!isRelayed(args)) return undefined;
  const [port, secret] = address.split(":");
  return (await json(connect(Number(port), "127.0.0.1").end([secret, ...args].join("\0")))) as RelayReply;
}
