import { mainSentence } from '../core/document.js';
import { rowOf, type MentionPair } from '../core/encoder.js';
import { logSumExp } from '../core/odds.js';
import type { Pair } from '../extract/features.js';
import { PAIRS_AT_ONCE, pairsIn } from '../encode/pairs.js';
import { at, groupBy, runsOf } from '../core/lists.js';
import type { GivenWindow } from './documents.js';

/** The pairs of mentions in one window that share their things and their main sentence. */
export interface PairGroup {
  pair: Pair;
  mentions: MentionPair[];
}

export interface ScoredGroup extends PairGroup {
  /** The pair scorer's for the property at this row, pooled over the mentions. */
  logit(row: number): number;
  /** Copies, one for each pair of mentions. */
  vectors(): Float32Array[];
}

export function pairGroupsIn(window: GivenWindow): PairGroup[] {
  const pairOf = (mentions: MentionPair): Pair => {
    const [subject, value] = [at(window.mentions, mentions[0]), at(window.mentions, mentions[1])];
    const main = mainSentence({ subject: subject.mention, value: value.mention });
    return { subject: subject.thing, value: value.thing, main };
  };
  const groups = groupBy(pairsIn(window), (mentions) => Object.values(pairOf(mentions)).join());
  return [...groups.values()].map((mentions) => ({ pair: pairOf(at(mentions, 0)), mentions }));
}

/** Some at a time, since a list of names has tens of thousands. They have no vectors unless `withVectors`. */
export async function* scoreGroups(
  groups: readonly PairGroup[],
  { encoded }: GivenWindow,
  scorer: Float32Array,
  withVectors: boolean,
): AsyncGenerator<ScoredGroup> {
  for (const some of runsOf(groups, ({ mentions }) => mentions.length, PAIRS_AT_ONCE)) {
    const pairs = some.flatMap(({ mentions }) => mentions);
    const logits = await encoded.properties(pairs, scorer);
    const vectors = withVectors ? await encoded.vectors(pairs) : undefined;
    let next = 0;
    for (const group of some) {
      const own = group.mentions.map(() => next++);
      yield {
        ...group,
        logit: (row) => logSumExp(own.map((pair) => at(rowOf(logits, pair), row))),
        vectors: () => (vectors ? own.map((pair) => rowOf(vectors, pair).slice()) : []),
      };
    }
  }
}
