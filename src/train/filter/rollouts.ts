import { at, mean, range } from '../../core/lists.js';
import type { View } from '../../extract/features.js';
import type { Random } from '../../core/random.js';
import {
  selectedViews,
  type Decision,
  type Pool,
  type SupplementaryAgent,
} from '../../extract/supplementary-agent.js';

/** The paper's settings: episodes for each group, and roll-outs from each state within one. */
const EPISODES = 3;
const ROLLOUTS = 5;

/** One selection of sentences from one pool, whose reward is wanted. */
export interface Selection {
  pool: number;
  views: View[];
}

/**
 * Eq. 3 and 4. The extractor rewards only a finished selection, so a decision in mid-episode earns the mean reward
 * of Monte Carlo roll-outs from it. Its advantage is how far that lies above the value of the state before it.
 * Each distinct selection is scored once, and all in one call of `rewardsOf`.
 */
export function rollOut(
  agent: SupplementaryAgent,
  pools: readonly Pool[],
  rewardsOf: (selections: Selection[]) => number[],
  random: Random,
): (Decision & { pool: number; advantage: number })[] {
  const selections: Selection[] = [];
  const numbers = new Map<string, number>();
  const numberOf = (pool: number, decisions: readonly Decision[]): number => {
    const views = selectedViews(at(pools, pool), decisions);
    const key = `${pool} ${views.map(({ sentence }) => sentence).join()}`;
    const number = numbers.get(key) ?? selections.push({ pool, views }) - 1;
    numbers.set(key, number);
    return number;
  };

  const episodes = pools.flatMap((options, pool) =>
    range(EPISODES).map(() => {
      const decisions = agent.play(options, random);
      const endings = range(decisions.length + 1).map((made) =>
        range(ROLLOUTS).map(() => numberOf(pool, agent.play(options, random, decisions.slice(0, made)))),
      );
      return { pool, decisions, endings };
    }),
  );

  const rewards = rewardsOf(selections);
  return episodes.flatMap(({ pool, decisions, endings }) => {
    const values = endings.map((ends) => mean(ends.map((number) => at(rewards, number))));
    return decisions.map((decision, j) => ({
      ...decision,
      pool,
      advantage: at(values, j + 1) - at(values, j),
    }));
  });
}
