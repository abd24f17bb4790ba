import type { ForgeConfig } from "../core/config-schema.js";
import { LhError } from "../core/errors.js";
import { git } from "../git/git.js";
import { useTokenFor } from "../git/remote.js";
import { type ForgeAddress, findToken, forgeAddress } from "./address.js";
import { connect } from "./api.js";
import { Forge } from "./forge.js";
import { gitea } from "./gitea.js";
import { github } from "./github.js";

export interface Login {
  address: ForgeAddress;
  token?: string;
}

const GIVEN = { ...process.env };

/** Also lets git use the token. Undefined when the remote is on no forge that lh knows. */
export function logIn(cwd: string, remote: string, config: ForgeConfig | undefined): Login | undefined {
  const address = forgeAddress(config, git(cwd, ["config", "--get", `remote.${remote}.url`]));
  const token = address && findToken(address, GIVEN);
  if (address && token) useTokenFor(address.web, token);
  // From there it is masked wherever it turns up, and withheld from every child.
  if (token) process.env.LH_FORGE_TOKEN = token;
  return address && { address, token };
}

export function openForge({ address, token }: Login, say: (line: string) => void): Forge {
  const { kind, web, repo } = address;
  if (token) return new Forge(connect(address, token, say), { github, gitea }[kind], repo);
  const hint = `Set LH_FORGE_TOKEN${kind === "github" ? " or sign in with gh" : ""}, then run the command again`;
  throw new LhError("usage", `There is no token for ${web}`, hint);
}
