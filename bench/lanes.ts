// Lanes under stress: killed drives, racing processes, and what working in parallel gains. SEED and KILLS vary the first.
import { driveThroughKills, plannedLanes, raceForLanes, seeded, worker } from "../tests/support/stress.js";
import { copyCorpus, inCorpus } from "./map/corpora.js";
import { printTable, ratio, timed, withCleanUp } from "./measure.js";

const LANES = Array.from({ length: 8 }, (_, at) => ({ id: `part${at}` }));

/** On 3,600 real files. */
function againstGit(): number {
  return inCorpus(
    (folder) => copyCorpus("large-ts", folder),
    (repo) => {
      let made = 0;
      const create = (): unknown =>
        repo.json(0, "lane", "create", "--id", `part${++made}`, "--scope", `part${made}/**`);
      return ratio(7, create, () => repo.git("worktree", "add", "--quiet", "--detach", `../plain${made}`));
    },
  );
}

export async function run(): Promise<void> {
  const random = seeded(Number(process.env.SEED ?? 1));
  let [kills, runs] = [0, 0];
  for (; kills < Number(process.env.KILLS ?? 200); runs++)
    kills += await withCleanUp((t) => driveThroughKills(t, random, 20, 900));
  await withCleanUp((t) => raceForLanes(t, 32));
  const secondsWith = (parallel: number): Promise<number> =>
    withCleanUp((t) => {
      const repo = plannedLanes(t, LANES, parallel);
      return timed(() => repo.json(0, "drive", "--run", repo.run, "--worker", worker(5))) / 1000;
    });
  const [together, inTurn] = [await secondsWith(LANES.length), await secondsWith(1)];
  printTable("Lanes", [
    ["", "Result"],
    ["Kills survived", `${kills}, in ${runs} runs`],
    ["`lh lane create` against `git worktree add`", `${againstGit().toFixed(2)}x`],
    ["32 processes racing", "nothing lost or left"],
    [
      "Eight lanes at once",
      `${(inTurn / together).toFixed(1)}x faster (${together.toFixed(1)} s against ${inTurn.toFixed(1)} s)`,
    ],
  ]);
}
