// Arithmetic on one score for each file.
export type Scores = ArrayLike<number>;

export function greatest(scores: Scores): number {
  let most = 0;
  for (let at = 0; at < scores.length; at++) if ((scores[at] as number) > most) most = scores[at] as number;
  return most;
}

/** `factors` say how much a match counts in each file, by its role. */
export function discounted(scores: Scores, factors: Scores): Float64Array {
  const result = new Float64Array(scores.length);
  for (let at = 0; at < result.length; at++) result[at] = (scores[at] as number) * (factors[at] as number);
  return result;
}

/** Discounted, and then brought to a best of 1 so that signals can be added. */
export function scaled(scores: Scores, factors: Scores): Float64Array {
  const result = discounted(scores, factors);
  const best = greatest(result) || 1;
  for (let at = 0; at < result.length; at++) result[at] = (result[at] as number) / best;
  return result;
}

export function addWeighted(sums: Float64Array, weight: number, scores: Scores): void {
  for (let at = 0; at < sums.length; at++) sums[at] = (sums[at] as number) + weight * (scores[at] as number);
}
