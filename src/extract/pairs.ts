import { rowOf, type EncodedMentions } from '../core/encoder.js';
import type { FoundMention } from '../encode/mentions.js';
import { at, chunks } from '../lists.js';

/** Its numbers are places among a window's mentions, and in the spec. */
export interface PairScore {
  subject: number;
  property: number;
  value: number;
  logit: number;
}

/** Many pairs of two things' mentions may add up to a fact, but not from below this. */
const LEAST_LOGIT = -5;
/** A list of names has tens of thousands of pairs, and each takes some kilobytes while it is scored. */
const PAIRS_AT_ONCE = 2048;

/** Scores every ordered pair of mentions from different clusters, and keeps what is not hopeless. */
export async function scorePairs(
  mentions: readonly FoundMention[],
  clusters: readonly number[][],
  encoded: EncodedMentions,
): Promise<PairScore[]> {
  const isValue = (n: number): boolean => ['time', 'quantity'].includes(at(mentions, n).kind);
  const pairs = clusters.flatMap((own) => {
    const values = clusters.filter((other) => other !== own).flat();
    return own.flatMap((subject) =>
      isValue(subject) ? [] : values.map((value) => [subject, value] as const),
    );
  });
  const scores: PairScore[] = [];
  for (const some of chunks(pairs, PAIRS_AT_ONCE)) {
    const logits = await encoded.properties(some);
    some.forEach(([subject, value], row) =>
      rowOf(logits, row).forEach((logit, property) => {
        if (logit > LEAST_LOGIT) scores.push({ subject, property, value, logit });
      }),
    );
  }
  return scores;
}
