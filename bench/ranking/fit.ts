// Fits the weights of a sum of signals, so that the files that a fix changed are the likeliest under a softmax.
export interface Example {
  /** One row of signals for each candidate file. */
  rows: readonly (readonly number[])[];
  /** The positions of the rows whose files the fix changed. */
  fixed: readonly number[];
  /** How much it counts, so that no large repository decides alone. */
  weight: number;
}

const ROUNDS = 400;
const STEP = 0.1;
/** Pulls every weight toward zero. With so few examples, that is what keeps them general. */
const SHRINKAGE = 0.01;

function addGradient(gradient: number[], weights: readonly number[], { rows, fixed, weight }: Example): void {
  const odds = rows.map((row) => Math.exp(row.reduce((sum, value, at) => sum + value * (weights[at] as number), 0)));
  // The fixed files of one issue do not compete with each other.
  const others = odds.reduce((sum, odd, at) => (fixed.includes(at) ? sum : sum + odd), 0);
  const missed = fixed.map((at) => others / (others + (odds[at] as number)) / fixed.length);
  const allMissed = missed.reduce((sum, share) => sum + share, 0);
  rows.forEach((row, position) => {
    const pull = fixed.includes(position)
      ? -(missed[fixed.indexOf(position)] as number)
      : (allMissed * (odds[position] as number)) / others;
    for (let at = 0; at < row.length; at++)
      gradient[at] = (gradient[at] as number) + weight * pull * (row[at] as number);
  });
}

/** Gradient descent with momentum. */
export function fitWeights(examples: readonly Example[]): number[] {
  const total = examples.reduce((sum, { weight }) => sum + weight, 0);
  let weights = (examples[0]?.rows[0] ?? []).map(() => 0);
  let speed = weights;
  for (let round = 0; round < ROUNDS; round++) {
    const gradient = weights.map((weight) => SHRINKAGE * weight * total);
    for (const example of examples) addGradient(gradient, weights, example);
    speed = speed.map((old, at) => 0.9 * old - (STEP * (gradient[at] as number)) / total);
    weights = weights.map((weight, at) => weight + (speed[at] as number));
  }
  return weights;
}
