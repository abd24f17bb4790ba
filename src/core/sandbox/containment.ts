// Once a drive has settled how its processes are contained, that holds for all that lh starts, and for any lh below it.
import type { SandboxKind } from "./walls.js";

/** Every path is absolute, with no link in it. */
export interface Containment {
  /** Left out where none works. The environment is cut down all the same. */
  sandbox?: SandboxKind;
  /** Folders that show nothing but what the next three lists name. */
  hidden: string[];
  readable: string[];
  writable: string[];
  /** Files that are shown with other content, by their path. */
  replaced: Record<string, string>;
  /** Where the submodules are, from the top of any checkout. */
  submodules: string[];
  /** Variables to pass on beyond the usual ones. A final `*` stands for anything. */
  variables: string[];
  /** Where each folder's processes get a home of their own. */
  homes: string;
}

/** What one process needs beyond that. Its own folder is writable unless it `onlyReads`. */
export interface Needs extends Partial<Pick<Containment, "readable" | "writable" | "variables">> {
  onlyReads?: boolean;
  /** Keeps a worker's home apart from that of the checks in the same folder. */
  role?: string;
  /** A program's own folder. It gets a stand-in, named in this variable, with only what the lists above name there. */
  settings?: { variable: string; folder: string };
}

export const CONTAINMENT_VARIABLE = "LH_CONTAINMENT";

export function containFromNowOn(containment: Containment): void {
  process.env[CONTAINMENT_VARIABLE] = JSON.stringify(containment);
}

export function currentContainment(): Containment | undefined {
  const json = process.env[CONTAINMENT_VARIABLE];
  return json ? (JSON.parse(json) as Containment) : undefined;
}
