import type { Dialect } from "./forge.js";
import { statusesOf } from "./statuses.js";

export const gitea: Dialect = {
  // It ignores `draft: true`.
  draft: (title) => ({ title: `WIP: ${title}` }),
  key: ({ id }) => id,
  ci: statusesOf,
  verdictOf({ state, dismissed }) {
    if (state !== "APPROVED" && state !== "REQUEST_CHANGES") return undefined;
    return state === "REQUEST_CHANGES" && !dismissed ? "changes" : "other";
  },
  mayWrite: async (_, { official = false }) => official,
};
