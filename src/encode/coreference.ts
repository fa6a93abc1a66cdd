import { rowOf, type Matrix } from '../core/encoder.js';
import { best, chancesAgainstNone } from '../core/odds.js';
import { at, groupBy, range, sum } from '../core/lists.js';
import type { FoundMention } from './mentions.js';

/** In word pieces: a name, its dates and "better known as". */
const NEAR = 40;

/** A person's short name is joined later anyway, and two people who share part of a name are easily taken for one from afar. */
const leastChance = (mention: FoundMention, antecedent: FoundMention): number =>
  mention.kind === 'person' && mention.first - antecedent.last >= NEAR ? 0.9 : 0.5;

export interface Coreference {
  /** For each mention, the one that it refers back to. */
  antecedents: (number | undefined)[];
  /** The mentions of each thing that has a name, a date or a number. */
  clusters: number[][];
}

/**
 * Joins each mention to the cluster that has most of its antecedents' chance. A name's antecedent is an earlier name,
 * and a reference's is any name or an earlier reference, so names come first and there is no cycle. No cluster holds
 * links to two things.
 */
export function resolve(mentions: readonly FoundMention[], logits: Matrix): Coreference {
  const isName = (n: number): boolean => at(mentions, n).kind !== 'reference';
  const all = range(mentions.length);
  const roots = new Map<number, number>();
  const targets = mentions.map(({ target }) => target);
  const mayJoin = (n: number, root: number | undefined): boolean =>
    root !== undefined &&
    (targets[n] === undefined || targets[root] === undefined || targets[n] === targets[root]);
  const antecedents: Coreference['antecedents'] = all.map(() => undefined);
  for (const n of [...all.filter(isName), ...all.filter((n) => !isName(n))]) {
    const options = all.filter((other) =>
      isName(n) ? other < n && isName(other) : other < n || isName(other),
    );
    const chances = chancesAgainstNone(options.map((other) => at(rowOf(logits, n), other)));
    const voters = options
      .map((other, i) => ({ other, chance: at(chances, i) }))
      .filter(({ other }) => mayJoin(n, roots.get(other)));
    const votes = (some: typeof voters): number => sum(some.map(({ chance }) => chance));
    const winner = best(groupBy(voters, ({ other }) => roots.get(other)).values(), votes) ?? [];
    const likeliest = best(winner, ({ chance }) => chance)?.other;
    const isSure =
      likeliest !== undefined && votes(winner) >= leastChance(at(mentions, n), at(mentions, likeliest));
    const antecedent = isSure ? likeliest : undefined;
    antecedents[n] = antecedent;
    if (antecedent === undefined && !isName(n)) continue;
    const root = roots.get(antecedent ?? n) ?? n;
    roots.set(n, root);
    targets[root] ??= targets[n];
  }
  const resolved = all.filter((n) => roots.has(n));
  return { antecedents, clusters: [...groupBy(resolved, (n) => roots.get(n)).values()] };
}
