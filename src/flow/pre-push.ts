// Decides whether a pushed commit has been proven.
import { LhError } from "../core/errors.js";
import { lines, listSome } from "../core/text.js";
import { passesOf } from "../gate/receipts.js";
import { describeReceipt } from "../gate/summary.js";
import { type Push, parsePushes, pushBases, treesBetween } from "../git/pushes.js";
import { findCommit, isAncestor, treeOf } from "../git/refs.js";
import type { Repo } from "../git/repo.js";
import { changesBetween, snapshot } from "../git/trees.js";
import { checkWork } from "./check.js";
import { looseWork } from "./work.js";

type Progress = (line: string) => void;

function refusal({ root }: Repo, { ref, commit }: Push, base: string | undefined, why: string): LhError {
  let first = "Run";
  if (findCommit(root, "HEAD") !== commit) first = `Check out ${commit.slice(0, 12)}, run`;
  else {
    const differing = changesBetween(root, commit, snapshot(root)).map(({ path }) => path);
    if (differing.length > 0)
      first = `Your files differ from that commit (${listSome(differing, 3)}). Commit them or git stash -u, run`;
  }
  const hint = `${first} lh check${base ? ` --base ${base.slice(0, 12)}` : ""}, and push again when it passes`;
  return new LhError("refused", `Push refused: ${commit.slice(0, 12)} for ${ref} ${why}`, hint);
}

async function provePush(repo: Repo, remote: string, push: Push, progress: Progress): Promise<void> {
  const { root } = repo;
  const bases = pushBases(root, remote, push);
  const [base] = bases;
  const tree = treeOf(root, push.commit);
  const baseTrees = bases.map((commit) => treeOf(root, commit));
  // The remote has this content already. A branch that is wound back may land on a step that never passed.
  const windsBack = push.replaces !== undefined && !isAncestor(root, push.replaces, push.commit);
  if (baseTrees[0] === tree && !windsBack) return;
  const passes = passesOf(repo, tree);
  if (passes.length === 0) throw refusal(repo, push, base, "has no passing receipt");
  // By tree, because a run's base is a snapshot and not the commit itself.
  const coversPush = (other: string): boolean => !!findCommit(root, other) && baseTrees.includes(treeOf(root, other));
  if (base === undefined || passes.some((pass) => coversPush(pass.base))) return;

  // A pass against a later base says nothing of the commits before that. Kept results make judging them cheap.
  progress(`lh: judging all that ${push.ref} gains since ${base.slice(0, 12)}`);
  const work = looseWork(repo, base, push.commit);
  const earlier = treesBetween(root, base, push.commit).flatMap((step) => passesOf(repo, step));
  const approvedHolds = [...new Set([work.case, ...earlier].flatMap((proof) => proof.approvedHolds))].sort();
  const whole = { ...work, case: { ...work.case, approvedHolds } };
  const { receipt } = await checkWork(repo, whole, { inPlace: snapshot(root) === tree });
  if (receipt.verdict === "pass") return;
  throw refusal(repo, push, base, lines("does not pass against what the remote has", describeReceipt(receipt)));
}

/** Throws for the first push that is not proven. */
export async function provePushes(repo: Repo, remote: string, input: string, progress: Progress): Promise<Push[]> {
  const pushes = parsePushes(repo.root, input);
  for (const push of pushes) await provePush(repo, remote, push, progress);
  return pushes;
}
