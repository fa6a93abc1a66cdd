import { isLocal } from '../facts/identity.js';
import { PRECISION } from '../facts/time.js';
import { at, groupBy, pairs } from '../lists.js';
import { logit } from '../model/estimator/logistic.js';
import type { Hypothesis } from './hypotheses.js';

export type Features = Record<string, number>;
type Feature = [name: string, value: number];

/** Features that count while all of some hypotheses are accepted. */
export interface Factor {
  hypotheses: Hypothesis[];
  features: Feature[];
}

/** With these weights the decoder believes just what the extractor does. */
export const EXTRACTOR_WEIGHTS: Features = { 'triple logit': 1, 'qualifier logit': 1 };

/** Log-odds are divided by this, which brings them to the size of the other features. */
const LOGIT_SCALE = 4;
/** Only the surest few of a set of rivals get a factor for each pair. */
const MAX_PAIRED = 6;

const scaled = (confidence: number | undefined): number =>
  Math.max(-1.5, Math.min(1.5, logit(confidence ?? 0) / LOGIT_SCALE));

/** The ways in which hypotheses compete: those with one key are rivals. */
const CONTESTS: Record<string, (hypothesis: Hypothesis) => string> = {
  'other value': ({ owner, property }) => `${owner?.property} ${owner?.referent} ${property}`,
  'other property': ({ owner, referent }) => `${owner?.property} ${owner?.referent} ${referent}`,
  'other owner': ({ owner, property, referent }) => `${owner?.property} ${property} ${referent}`,
};

const kindOf = ({ owner }: Hypothesis): string => (owner ? 'qualifier' : 'triple');

const jointScore = ({ score, owner }: Hypothesis): number => score * (owner?.score ?? 1);

function ownFeatures(hypothesis: Hypothesis, qualifiers: readonly Hypothesis[]): Feature[] {
  const { property, value, owner, score, occurrences, places } = hypothesis;
  const best = at(occurrences, 0);
  const { screen, extractor = screen } = best.scores;
  const shared: Feature[] = [
    ['logit', logit(score)],
    ['bias', 1],
    ['extractor over screen', (extractor - screen) / LOGIT_SCALE],
    [`bias ${owner?.property ?? ''} ${property}`, 1],
    ['places', Math.log(places.length)],
    ['second best', scaled(occurrences[1]?.confidence)],
    ['unlinked', Number(value.type === 'entity' && isLocal(value.id))],
    ['to the day', Number(value.type === 'time' && value.precision >= PRECISION.day)],
  ];
  if (!owner) {
    return [
      ...shared,
      ['first mention', scaled(occurrences.find(({ candidate }) => candidate.occurrence === 0)?.confidence)],
      ['first sentence', Number(places.some(({ sentence }) => sentence === 0))],
      ['best qualifier', qualifiers[0]?.score ?? 0],
    ];
  }
  return [
    ...shared,
    ['role', scaled(best.confidence)],
    ['reading', scaled(best.reading.confidence)],
    ['triple', scaled(owner.score)],
    ['main sentence', Number(places.some(({ sentence, candidate }) => sentence === candidate.main))],
    ['first mention', Number(places.some(({ candidate }) => candidate.occurrence === 0))],
  ];
}

/** The learned factors of a page. Stored weights are keyed by these names. */
export function factorsOf(hypotheses: readonly Hypothesis[]): Factor[] {
  const byOwner = groupBy(hypotheses, ({ owner }) => owner);
  const own = new Map(hypotheses.map((one) => [one, ownFeatures(one, byOwner.get(one) ?? [])]));
  const paired = Object.entries(CONTESTS).flatMap(([contest, keyOf]) =>
    [...groupBy(hypotheses, keyOf).values()].flatMap((rivals) => {
      for (const one of rivals) {
        const rival = rivals[rivals[0] === one ? 1 : 0];
        const behind = rival ? Math.max(0, scaled(jointScore(rival)) - scaled(jointScore(one))) : 0;
        own.get(one)?.push([`behind ${contest}`, behind], [`ahead of ${contest}`, Number(rivals[0] === one)]);
      }
      return pairs(rivals.slice(0, MAX_PAIRED)).map(([a, b]): Factor => {
        const name = `${kindOf(a)} with ${contest}`;
        const properties = [a.property, b.property].sort().join(' ');
        return {
          hypotheses: [a, b],
          features: [
            [name, 0.5],
            [`${name} ${properties}`, 0.5],
          ],
        };
      });
    }),
  );
  const single = [...own].map(([one, features]): Factor => ({
    hypotheses: [one],
    features: features.map(([name, value]) => [`${kindOf(one)} ${name}`, value]),
  }));
  return [...single, ...paired];
}
