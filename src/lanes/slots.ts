// Each open lane has a number and a few ports of its own, so that the tests of two do not meet.
import { parseConfig } from "../core/config.js";
import type { Lane } from "./store.js";

const PORTS_PER_SLOT = 10;

/** From 1: slot 0 is the user's own checkout. */
export function freeSlot(open: readonly Pick<Lane, "slot">[]): number {
  let slot = 1;
  while (open.some((lane) => lane.slot === slot)) slot++;
  return slot;
}

export function portOf({ slot, config }: Lane): number | undefined {
  return slot && parseConfig(config).lanes.port + PORTS_PER_SLOT * slot;
}

/** For its set-up, its checks and its workers. */
export function laneVariables(lane: Lane): NodeJS.ProcessEnv {
  const port = portOf(lane);
  return port === undefined ? {} : { LH_SLOT: String(lane.slot), LH_PORT: String(port), PORT: String(port) };
}
