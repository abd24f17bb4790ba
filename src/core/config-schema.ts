// The one description of the config. Its types, its validation and schema/config.schema.json all come from here.
import * as v from "valibot";

function about<S extends v.GenericSchema>(description: string, schema: S) {
  return v.pipe(schema, v.description(description));
}

function upTo(most: number) {
  return v.pipe(v.number(), v.integer(), v.minValue(1), v.maxValue(most));
}

function isRegExp(source: string): boolean {
  try {
    return Boolean(new RegExp(source));
  } catch {
    return false;
  }
}

function haveDistinctNames<Items extends { name: string }[]>(items: Items): boolean {
  return new Set(items.map(({ name }) => name)).size === items.length;
}

const SEVERITIES = ["error", "warn", "off"] as const;
export type Severity = (typeof SEVERITIES)[number];

const words = v.pipe(v.string(), v.regex(/\S/, "must not be empty"));
const globs = v.array(words);
// Claude Code cuts what a hook adds at 10,000 characters.
const tokens = v.pipe(v.number(), v.integer(), v.minValue(0), v.maxValue(2000));

const check = v.strictObject({
  name: about("Names the check in findings and receipts.", words),
  run: about("A shell command, run at the top of the repository.", words),
  timeoutSeconds: v.optional(
    about("When the check and all its children are ended.", v.pipe(v.number(), v.gtValue(0), v.maxValue(86_400))),
    600,
  ),
  tolerance: v.optional(
    about("An advisory check's failures are only notes.", v.picklist(["blocking", "advisory"])),
    "blocking",
  ),
  match: v.optional(
    about(
      "A regular expression. Each line of output that it matches is one finding.",
      v.pipe(words, v.check(isRegExp, "not a regular expression")),
    ),
  ),
  report: v.optional(
    about(
      "Globs of the JUnit XML, TAP or SARIF files that the check writes.",
      v.pipe(globs, v.nonEmpty("must name a glob")),
    ),
  ),
  parallel: v.optional(about("May run at the same time as the other checks that say so.", v.boolean()), false),
  paths: v.optional(
    about("Skip the check when no changed file matches these globs.", v.pipe(globs, v.nonEmpty("must name a glob"))),
  ),
});

const severity = (description: string, standard: Severity) =>
  v.optional(about(description, v.picklist(SEVERITIES)), standard);
const someGlobs = v.union([words, v.pipe(globs, v.nonEmpty("must name a glob"))], "must be a glob or a list of globs");

const graphRule = v.pipe(
  v.strictObject({
    name: about(
      "Names the rule in violations.",
      v.pipe(words, v.notValues(["cycles", "unresolved"], "is the name of a built-in rule")),
    ),
    severity: severity("An error fails lh graph and lh check; a warning is a note.", "error"),
    from: v.optional(about("The files that this rule restricts.", someGlobs)),
    forbid: v.optional(about("The files that they may not import.", someGlobs)),
    packages: v.optional(about("The outside packages that they may not import.", v.array(words))),
    indirect: v.optional(about("Also forbid reaching those files through others.", v.boolean())),
    layers: v.optional(
      about(
        "In place of from and forbid: layers from the top down. None may import one above it.",
        v.pipe(v.array(someGlobs), v.minLength(2, "needs two layers or more")),
      ),
    ),
  }),
  v.check(
    ({ from, forbid, packages, indirect, layers }) =>
      layers ? !(from || forbid || packages || indirect) : Boolean(from && (forbid || packages)),
    "needs either layers, or from with forbid or packages",
  ),
);

const graph = v.strictObject({
  cycles: severity("Files that import each other, directly or not.", "warn"),
  unresolved: severity("Imports of this repository's own files that lead nowhere.", "warn"),
  rules: v.optional(
    about(
      "Which files may import which.",
      v.pipe(v.array(graphRule), v.check(haveDistinctNames, "two rules have the same name")),
    ),
    [],
  ),
  ignore: v.optional(about("Globs of files whose imports are not looked at.", globs), []),
});

function tiers(host: string) {
  const tier = (users: string) => v.optional(about(`The model for ${users}.`, words));
  const models = v.strictObject({
    cheap: tier("the scout, verifier and scribe"),
    mid: tier("the splitter and builder"),
    strong: tier("the architect, reviewer and integrator"),
  });
  return v.optional(about(`Models on ${host}.`, models));
}

const positive = (most: number) => v.pipe(v.number(), v.gtValue(0), v.maxValue(most));

const LIMITS = {
  attempts: v.optional(about("Failed attempts, or refused stops, before a person is needed.", upTo(100))),
  minutes: v.optional(about("Working time for one lane before a person is needed.", positive(1440))),
  tokens: v.optional(about("Tokens that one lane's agents may use, cached ones included.", upTo(1e12))),
  dollars: v.optional(about("What one lane's agents may cost, where the host reports it.", positive(1e9))),
  waitMinutes: v.optional(
    about(
      "How long lh drive waits for a model that cannot be reached.",
      v.pipe(v.number(), v.minValue(0), v.maxValue(1440)),
    ),
  ),
};
const tighterLimits = about("Limits that count where they are tighter than the project's.", v.strictObject(LIMITS));

const forge = v.strictObject({
  kind: about("Which API it has.", v.picklist(["github", "gitea"])),
  url: v.optional(
    about(
      "Gitea's own address, or that of GitHub's API. By default https://api.github.com.",
      v.pipe(
        v.string(),
        v.regex(/^https?:\/\/[^\s@?#/]+(?:\/[^\s?#]*)?$/, "must be an http or https address with no login in it"),
      ),
    ),
  ),
  repo: v.optional(
    about("By default that of origin.", v.pipe(v.string(), v.regex(/^[\w.-]+\/[\w.-]+$/, "must be owner/name"))),
  ),
});

const route = v.pipe(
  v.strictObject({
    label: about(
      "Open tickets with this label take the route.",
      v.pipe(
        words,
        v.check((label) => !label.includes(","), "must have no comma"),
        v.check(
          (label) => !/^lh:(?:working|proposed|review|escalated|merged|closed)$/i.test(label),
          "is one that lh sets",
        ),
      ),
    ),
    host: v.optional(about("The host whose agent does the work.", v.picklist(["claude", "copilot"]))),
    worker: v.optional(about("A command that does it, if there is no host or that is absent.", words)),
    scope: v.optional(about("The files that the work may change.", globs), []),
    limits: v.optional(tighterLimits),
  }),
  v.check(({ host, worker }) => (host ?? worker) !== undefined, "needs a host, a worker, or both"),
);

const factory = v.strictObject({
  forge: v.optional(
    about(
      "Where tickets and pull requests are. Left out, it is github.com if origin is there.",
      v.pipe(
        forge,
        v.check(({ kind, url }) => kind === "github" || url !== undefined, "gitea needs a url"),
      ),
    ),
  ),
  routes: v.optional(about("A ticket takes the first whose label it has.", v.array(route)), []),
  leaseMinutes: v.optional(about("How long a runner that has gone silent keeps its ticket.", positive(1440)), 10),
});

/** What a shared policy may hold too. */
const RULES = {
  $schema: v.optional(about("Where editors find this schema.", v.string())),
  version: v.optional(about("The format of this file.", v.literal(1)), 1),
  checks: v.optional(
    about(
      "What must not get worse. Left out, lh uses what it detects.",
      v.pipe(v.array(check), v.check(haveDistinctNames, "two checks have the same name")),
    ),
  ),
  protect: v.optional(about("A change to a file that matches these globs is held for a person.", globs), []),
  graph: v.optional(graph, {}),
};

export const sharedPolicySchema = v.strictObject({
  ...RULES,
  // What it ignored would be hidden from the project's own rules too.
  graph: v.optional(v.omit(graph, ["ignore"]), {}),
  limits: v.optional(tighterLimits),
});

export const configSchema = v.strictObject({
  ...RULES,
  extends: v.optional(
    about(
      "A repository whose rules are added to these.",
      v.pipe(v.string(), v.regex(/^[^#]+#[^\s#:*]+$/, "must be <git url>#<tag>")),
    ),
  ),
  factory: v.optional(factory, {}),
  lanes: v.optional(
    v.strictObject({
      dir: v.optional(about("The folder for lanes, outside the checkout. By default ../<repository>.lanes.", words)),
      setup: v.optional(about("Prepares a new lane, in place of copying or installing its dependencies.", words)),
      copy: v.optional(about("Globs of ignored files that a lane needs, such as .env.", globs), []),
      port: v.optional(
        about("A lane's ports start at this plus ten times its slot.", v.pipe(upTo(60_000), v.minValue(1024))),
        21_000,
      ),
      parallel: v.optional(about("How many of a run's lanes may be open at once.", upTo(64)), 4),
    }),
    {},
  ),
  limits: v.optional(
    v.strictObject({
      ...LIMITS,
      attempts: v.optional(LIMITS.attempts.wrapped, 6),
      minutes: v.optional(LIMITS.minutes.wrapped, 60),
      waitMinutes: v.optional(LIMITS.waitMinutes.wrapped, 360),
    }),
    {},
  ),
  sandbox: v.optional(
    v.strictObject({
      enabled: v.optional(about("Whether lh drive runs workers and checks in a sandbox.", v.boolean()), true),
      env: v.optional(about("More variables to pass to them. A final * stands for anything.", v.array(words)), []),
      read: v.optional(about("More files or folders that they may read, such as ~/.m2.", v.array(words)), []),
      write: v.optional(about("More that they may write.", v.array(words)), []),
    }),
    {},
  ),
  memory: v.optional(
    v.strictObject({
      indexTokens: v.optional(about("For the index of notes that a session starts with. 0 loads none.", tokens), 200),
      briefTokens: v.optional(about("For the notes in a brief. 0 gives none.", tokens), 300),
    }),
    {},
  ),
  models: v.optional(v.strictObject({ claude: tiers("Claude Code"), copilot: tiers("Copilot") }), {}),
  review: v.optional(
    about("Which lanes need a reviewer's approval.", v.picklist(["planned", "always", "never"])),
    "planned",
  ),
  autonomy: v.optional(
    about(
      "A person approves each spec; ask_all adds each lane's merge; auto drops the stop for the spec.",
      v.picklist(["default", "ask_all", "auto"]),
    ),
    "default",
  ),
});

export type Config = v.InferOutput<typeof configSchema>;
export type GraphConfig = Config["graph"];
export type TighterLimits = v.InferOutput<typeof tighterLimits>;
export type ForgeConfig = v.InferOutput<typeof forge>;
export type Route = v.InferOutput<typeof route>;
/** One from a shared policy has that policy's folder. */
export type Check = v.InferOutput<typeof check> & { policyFolder?: string };

export function defineCheck(name: string, run: string): Check {
  return v.parse(check, { name, run });
}
