import type { Role } from "../roles.js";

/** What each signal adds to a file's score for a task. `npm run bench -- ranking` fits these and prints them. */
export const WEIGHTS = {
  titleInText: 0.84,
  bodyInText: 1.1,
  titleInNames: 0.9,
  bodyInNames: 0.73,
  proseInPath: 1.28,
  definesName: 0.94,
  definesTopName: 1.03,
  pathNamed: 1.76,
  size: 0.42,
  titleInDefinition: 0.83,
  bodyInDefinition: 1.21,
  phrases: 1.49,
  branches: 1.32,
  neighbour: 0.6,
};

export type Signal = keyof typeof WEIGHTS;

/** Picks the files that are read closely, and orders the rest. Set by hand, so that fitting has one stage. */
export const FIRST_LOOK = {
  titleInText: 1,
  bodyInText: 1.5,
  titleInNames: 0.5,
  bodyInNames: 0.5,
  proseInPath: 0.7,
  definesName: 0.5,
  definesTopName: 0.25,
  pathNamed: 1,
  size: 1,
} satisfies Partial<typeof WEIGHTS>;

/** Importance settles near ties, and orders the files that do not match. */
export const IMPORTANCE_AT_FIRST_LOOK = 0.5;
/** A file that the title names comes first, whatever its role. */
export const NAMED_IN_TITLE = 10;

/** A match counts this much in a file of each role. */
export const RELEVANCE_BY_ROLE: Record<Role, number> = {
  source: 1,
  types: 0.8,
  sample: 0.5,
  test: 0.45,
  text: 0.45,
  derived: 0.2,
};

export const IMPORTANCE_BY_ROLE: Record<Role, number> = {
  source: 1,
  types: 0.5,
  sample: 0.1,
  test: 0.05,
  text: 0,
  derived: 0,
};
