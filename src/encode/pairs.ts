import type { EncodedMentions, MentionPair, PieceSpan } from '../core/encoder.js';
import type { Mention } from '../core/document.js';
import { isLiteral } from '../link/clusters.js';
import { at, chunk } from '../core/lists.js';
import type { Model } from '../core/model/weights.js';

/** One window's mentions, as the heads take them. Numbers are places in their list. */
export interface WindowMentions {
  mentions: readonly (PieceSpan & Pick<Mention, 'kind'>)[];
  clusters: readonly number[][];
  encoded: EncodedMentions;
}

/** All of a model that bears on a window. */
export interface PairScorer {
  spec: Model['spec'];
  weights: Pick<Model['weights'], 'scorer'>;
}

export interface PairScore {
  subject: number;
  property: string;
  value: number;
  logit: number;
}

/** Many pairs of two things' mentions may add up to a fact, but not from below this. */
const LEAST_LOGIT = -5;
/** A list of names has tens of thousands of pairs, and each takes some kilobytes while it is scored. */
export const PAIRS_AT_ONCE = 512;

/** Every ordered pair of mentions from different clusters, unless its subject is a date or a number. */
export function pairsIn({ mentions, clusters }: WindowMentions): MentionPair[] {
  return clusters.flatMap((own) => {
    const values = clusters.filter((other) => other !== own).flat();
    return own.flatMap((subject) =>
      isLiteral(at(mentions, subject)) ? [] : values.map((value) => [subject, value] as const),
    );
  });
}

function placesAbove(least: number, logits: Float32Array): number[] {
  const places: number[] = [];
  for (let i = 0; i < logits.length; i++) if (logits[i]! > least) places.push(i);
  return places;
}

/** Scores every pair for every property, and keeps what is not hopeless. */
export async function scorePairs(
  window: WindowMentions,
  { spec, weights }: PairScorer,
): Promise<PairScore[]> {
  const scores: PairScore[] = [];
  for (const some of chunk(spec.properties.length ? pairsIn(window) : [], PAIRS_AT_ONCE)) {
    const { data, columns } = await window.encoded.properties(some, weights.scorer);
    for (const i of placesAbove(LEAST_LOGIT, data)) {
      const [subject, value] = at(some, Math.floor(i / columns));
      scores.push({ subject, property: at(spec.properties, i % columns).id, value, logit: data[i]! });
    }
  }
  return scores;
}
