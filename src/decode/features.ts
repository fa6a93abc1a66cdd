import { logit } from '../core/odds.js';
import { valueKey } from '../core/identity.js';
import { groupBy, pairs } from '../core/lists.js';
import { jointChance, type Hypothesis } from './hypotheses.js';
import { scaled } from './traits.js';
import type { Features } from './wording.js';

type Feature = [name: string, value: number];

/** Features that count while all of some hypotheses are accepted. */
export interface Factor {
  hypotheses: Hypothesis[];
  features: Feature[];
}

/** With these weights the decoder believes just what the reader does. */
export const READER_WEIGHTS: Features = { 'triple logit': 1, 'qualifier logit': 1 };

/** Only the surest few of a set of rivals get a factor for each pair. */
const MAX_PAIRED = 6;

const named = (one?: Hypothesis): string => (one ? `${one.property} ${valueKey(one.value)}` : '');

/** The ways in which hypotheses compete: those with one key are rivals. */
const CONTESTS: Record<string, (hypothesis: Hypothesis) => string> = {
  'other value': ({ owner, property }) => `${named(owner)} ${property}`,
  'other property': ({ owner, value }) => `${named(owner)} ${valueKey(value)}`,
  'other owner': (one) => `${one.owner?.property} ${named(one)}`,
};

const kindOf = ({ owner }: Hypothesis): string => (owner ? 'qualifier' : 'triple');

function ownFeatures({ property, owner, logit, traits }: Hypothesis): Feature[] {
  return [
    ['logit', logit],
    ['bias', 1],
    [`bias ${owner?.property ?? ''} ${property}`, 1],
    ...Object.entries(traits ?? {}),
  ];
}

/** A town and its state, or a faculty and its university, as two values of one property. */
function nestings(hypotheses: readonly Hypothesis[]): Factor[] {
  const triples = new Map(hypotheses.flatMap((one) => (one.owner ? [] : [[named(one), one]])));
  return hypotheses.flatMap((part) =>
    (part.wholes ?? []).flatMap((key): Factor[] => {
      const whole = triples.get(`${part.property} ${key}`);
      const features: Feature[] = [
        ['triple with its whole', 0.5],
        [`triple with its whole ${part.property}`, 0.5],
      ];
      return whole ? [{ hypotheses: [part, whole], features }] : [];
    }),
  );
}

/** The learned factors of a subject's hypotheses. Stored weights are keyed by these names. */
export function factorsOf(hypotheses: readonly Hypothesis[]): Factor[] {
  const own = new Map(hypotheses.map((one) => [one, ownFeatures(one)]));
  const paired = Object.entries(CONTESTS).flatMap(([contest, keyOf]) =>
    [...groupBy(hypotheses, keyOf).values()].flatMap((rivals) => {
      for (const one of rivals) {
        const rival = rivals[rivals[0] === one ? 1 : 0];
        const behind = rival
          ? Math.max(0, scaled(logit(jointChance(rival))) - scaled(logit(jointChance(one))))
          : 0;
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
  return [...single, ...paired, ...nestings(hypotheses)];
}
