// Fetches what a config `extends`, once for each tag. It lies in the user's data folder, which a sandbox hides.
import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync, statSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { sharedPolicySchema } from "../core/config-schema.js";
import { dataFolder } from "../core/data-folder.js";
import { LhError } from "../core/errors.js";
import { readText, realPath } from "../core/files.js";
import { digest } from "../core/hash.js";
import { parseJson } from "../core/json.js";
import { CONFIG_PATH } from "../core/paths.js";
import { readCached, writeRecord } from "../core/records.js";
import type { SharedPolicy } from "../core/shared-policy.js";
import { gist } from "../core/text.js";
import { git, hashOf } from "./git.js";
import { tryRemote } from "./remote.js";

const policiesFolder = (): string => realPath(join(dataFolder(), "policies"));

function partsOf(root: string, source: string): { url: string; tag: string } {
  const [address = "", tag = ""] = source.replace(/^git\+/, "").split("#");
  const url = address.startsWith("file:") ? fileURLToPath(address) : address;
  return { url: url.startsWith(".") ? resolve(root, url) : url, tag };
}

/** The policy's own repository, when that is on this machine. */
export function localSource(root: string, source: string): string[] {
  const { url } = partsOf(root, source);
  return statSync(url, { throwIfNoEntry: false })?.isDirectory() ? [url] : [];
}

function download(url: string, tag: string, shown: string): string {
  mkdirSync(policiesFolder(), { recursive: true });
  const draft = mkdtempSync(join(policiesFolder(), "draft-"));
  try {
    const ask = (...command: string[]): string => {
      const { status, stdout, stderr } = tryRemote(draft, [...command, "--", url, `refs/tags/${tag}`]);
      if (status === 0) return stdout.toString();
      const hint = `See that ${tag} is a tag there and that git may read it, then run the command again`;
      throw new LhError("broken", `The shared policy ${shown} cannot be fetched: ${gist(stderr)}`, hint);
    };
    // git fetches only between repositories that use the same hash.
    git(draft, ["init", "--quiet", "--template=", `--object-format=${hashOf(ask("ls-remote"))}`]);
    ask("fetch", "--quiet", "--depth=1");
    git(draft, ["-c", "core.autocrlf=false", "checkout", "--quiet", "--detach", "FETCH_HEAD"]);
    const commit = git(draft, ["rev-parse", "HEAD"]);
    rmSync(join(draft, ".git"), { recursive: true, force: true });
    try {
      renameSync(draft, join(policiesFolder(), commit));
    } catch (error) {
      // Another lh may have been quicker.
      if (!existsSync(join(policiesFolder(), commit))) throw error;
    }
    return commit;
  } finally {
    rmSync(draft, { recursive: true, force: true });
  }
}

export function sharedPolicy(root: string, given: string): SharedPolicy {
  const [{ url, tag }, source] = [partsOf(root, given), given.replace(/(?<=\/\/)[^/]*@/, "")];
  const pin = join(policiesFolder(), `${digest(url, tag)}.json`);
  let commit = readCached<{ commit: string }>(pin)?.commit;
  if (commit === undefined || !existsSync(join(policiesFolder(), commit))) {
    commit = download(url, tag, source);
    writeRecord(pin, { source, commit });
  }
  const policyFolder = join(policiesFolder(), commit);
  const text = readText(join(policyFolder, CONFIG_PATH)) ?? readText(join(policyFolder, basename(CONFIG_PATH)));
  const { value, faults = [] } =
    text === undefined
      ? { value: undefined, faults: [`it has no ${CONFIG_PATH}`] }
      : parseJson(sharedPolicySchema, text);
  if (value)
    return { ...value, source, commit, checks: (value.checks ?? []).map((check) => ({ ...check, policyFolder })) };
  const hint = "A policy holds checks, protect, graph and limits. Tag a corrected one, and extend that";
  throw new LhError("usage", `The shared policy ${source}: ${faults.join("; ")}`, hint);
}
