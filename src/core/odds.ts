export function sigmoid(logit: number): number {
  return 1 / (1 + Math.exp(-logit));
}

const LEAST_CHANCE = 1e-6;

/** The inverse of `sigmoid`, kept finite. */
export function logit(chance: number): number {
  return Math.log((chance + LEAST_CHANCE) / (1 - chance + LEAST_CHANCE));
}

/** The log-odds that any of several holds, where each is unlikely to. */
export function logSumExp(logits: Iterable<number>): number {
  let odds = 0;
  for (const logit of logits) odds += Math.exp(logit);
  return Math.log(odds);
}

/** The chance of each choice, where choosing none has a logit of zero. */
export function chancesAgainstNone(logits: readonly number[]): number[] {
  const total = logSumExp([0, ...logits]);
  return logits.map((logit) => Math.exp(logit - total));
}

/** The first of those that score highest. */
export function best<T>(items: Iterable<T>, scoreOf: (item: T) => number): T | undefined {
  let [leader, most]: [T | undefined, number] = [undefined, -Infinity];
  for (const item of items) {
    const score = scoreOf(item);
    if (score > most) [leader, most] = [item, score];
  }
  return leader;
}
