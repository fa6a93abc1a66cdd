import { median } from 'es-toolkit/math/median';
import type { Agent } from '../../schemas/filter-samples.js';
import type { RoundReport } from '../../schemas/model.js';
import type { ModelHistory } from '../train/models/history.js';

/** How many earlier rounds make a property's usual rate. */
const USUAL_ROUNDS = 5;

export interface Round extends RoundReport {
  /** Counts from 1, refused ones too. */
  number: number;
  at: string;
  /** The model that it made, unless the gate refused that. */
  epoch?: number;
}

export interface FilterRate {
  property: string;
  epoch?: number;
  seen: number;
  dropped: number;
  round: number;
  at: string;
}

export function roundsOf({ entries }: ModelHistory): Round[] {
  return entries
    .flatMap(({ round, at, epoch }) => (round ? [{ ...round, at, epoch }] : []))
    .map((round, i) => ({ ...round, number: i + 1 }));
}

export function ratesOf(rounds: readonly Round[], agent: Agent = 'main'): FilterRate[] {
  return rounds.flatMap(({ number, at, epoch, filter, supplementary = [] }) =>
    (agent === 'main' ? filter : supplementary).map(({ property, seen, dropped }) => ({
      property,
      epoch,
      seen,
      dropped,
      round: number,
      at,
    })),
  );
}

export const promotedRates = (history: ModelHistory): FilterRate[] =>
  ratesOf(roundsOf(history).filter(({ epoch }) => epoch));

export type LatestRate = FilterRate & { usual?: number };

/** The last round's rates, each with the median of the rounds before it, if there were any. */
export function latestRates(rounds: readonly Round[], agent: Agent): LatestRate[] {
  const earlier = ratesOf(rounds.slice(-1 - USUAL_ROUNDS, -1), agent);
  return ratesOf(rounds.slice(-1), agent).map((rate) => {
    const shares = earlier
      .filter(({ property }) => property === rate.property)
      .map(({ seen, dropped }) => dropped / seen);
    return shares.length ? { ...rate, usual: median(shares) } : rate;
  });
}
