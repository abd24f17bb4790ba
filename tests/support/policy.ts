import { CONFIG } from "./calc.ts";

/** A tagged policy repository beside the project, whose contract test wants `add` to take numerals too. */
export function sharedPolicy(repo, settings = {}) {
  const policy = repo.at("../policy");
  const run = `node -e "require(process.env.LH_POLICY_DIR + '/contract.cjs')"`;
  policy.write({
    [CONFIG]: JSON.stringify({ checks: [{ name: "test", run }], ...settings }),
    "contract.cjs": `// The hidden contract.
if (require(process.cwd() + "/src/add.js").add("2", 3) !== 5) process.exitCode = console.log("numerals must add") ?? 1;`,
  });
  policy.git("init", "-q");
  policy.commit();
  policy.git("tag", "-am", "v1", "v1");
  return { ...policy, source: `${policy.dir}#v1`, commit: policy.git("rev-parse", "HEAD") };
}
