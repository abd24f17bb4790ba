// Checks the half of the product that no compiler sees. It reads the folder that it is run in.
import { budgetFaults, describeBudgets } from "./validate/budgets.js";
import { commandFaults } from "./validate/commands.js";
import { docFaults } from "./validate/docs.js";
import { manifestFaults } from "./validate/manifests.js";
import { promptFaults } from "./validate/prompts.js";
import { secretFaults } from "./validate/secrets.js";

const promptProblems = promptFaults();
// Budgets are counted from front matter, so they mean nothing until that parses.
if (promptProblems.length === 0) console.log(describeBudgets());
const faults = [
  ...manifestFaults(),
  ...(promptProblems.length > 0 ? promptProblems : budgetFaults()),
  ...commandFaults(),
  ...docFaults(),
  ...secretFaults(),
];
for (const fault of faults) console.error(`error: ${fault}`);
console.log(
  faults.length === 0
    ? "Manifests, prompts, commands, docs and secrets are in order."
    : `${faults.length} to put right.`,
);
process.exitCode = faults.length === 0 ? 0 : 1;
