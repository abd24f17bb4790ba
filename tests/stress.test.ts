import assert from "node:assert/strict";
import { test } from "node:test";
import { driveThroughKills, raceForLanes, seeded } from "./support/stress.ts";

test("a drive that is killed again and again ends with the same tree", {
  skip: process.platform === "win32",
}, async (t) => {
  assert.ok((await driveThroughKills(t, seeded(20_270_102), 8, 900)) >= 2);
});

test("sixteen lanes are created, claimed and merged at once, and nothing is lost or left", (t) => raceForLanes(t, 16));
