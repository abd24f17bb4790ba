// What a pass works with. Its routes come from the default branch, never from a checkout or a pull request.
import { parseConfig, readConfig } from "../core/config.js";
import type { Config, Route } from "../core/config-schema.js";
import { LhError } from "../core/errors.js";
import { CONFIG_PATH } from "../core/paths.js";
import type { Display } from "../drive/display.js";
import type { DescribeCost } from "../flow/proposal.js";
import { type Forge, isSameName, type Ticket } from "../forge/forge.js";
import { logIn, openForge } from "../forge/open.js";
import { type Branch, fetchDefaultBranch, listRemotes, usualRemote } from "../git/remote.js";
import type { Repo } from "../git/repo.js";
import { treeReader } from "../git/trees.js";
import type { Remote } from "./items.js";

export interface Factory {
  repo: Repo;
  remote: Remote;
  forge: Forge;
  trunk: Branch;
  config: Config;
  configText: string | undefined;
  display: Display;
  cost: DescribeCost;
}

/** The checkout's config only tells git which host the token is for, so that a private remote can be read at all. */
export function openRemote(repo: Repo): Remote {
  const name = usualRemote(listRemotes(repo.main));
  if (name === undefined)
    throw new LhError("usage", "This repository has no origin", "Add the forge's with git remote add origin <url>");
  logIn(repo.main, name, readConfig(repo.root).factory.forge);
  return { cwd: repo.main, name };
}

export function openFactory(repo: Repo, display: Display, cost: DescribeCost): Factory {
  const remote = openRemote(repo);
  const trunk = fetchDefaultBranch(remote.cwd, remote.name);
  const configText = treeReader(remote.cwd, trunk.commit)(CONFIG_PATH);
  const config = parseConfig(configText, trunk.commit);
  const login = logIn(remote.cwd, remote.name, config.factory.forge);
  if (login && config.factory.routes.length > 0)
    return { repo, remote, forge: openForge(login, display.say), trunk, config, configText, display, cost };
  const key = login ? "factory.routes" : "factory.forge";
  throw new LhError(
    "usage",
    `${CONFIG_PATH} on ${remote.name}'s ${trunk.name} has no ${key}`,
    "Add that, and push it to that branch",
  );
}

export function routeOf({ config }: Factory, ticket: Ticket | undefined): Route | undefined {
  return config.factory.routes.find(({ label }) => ticket?.labels.some(({ name }) => isSameName(name, label)));
}
