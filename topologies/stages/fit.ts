import { concatMap, defer, retry, type OperatorFunction } from 'rxjs';
import type { RoundOutcome, RoundRequest, Trainer } from '../../src/train/trainer.js';
import { MAX_ATTEMPTS } from '../operators/dead-letter.js';

/** Adds the `outcome` of training, which is repeated if its process dies. There is none if the pages were too few. */
export function fit<T extends { request: RoundRequest }>(
  trainer: Trainer,
  onProgress: (share: number) => void,
): OperatorFunction<T, T & { outcome?: RoundOutcome }> {
  return concatMap((round) =>
    defer(async () => ({ ...round, outcome: await trainer.train(round.request, onProgress) })).pipe(
      retry(MAX_ATTEMPTS - 1),
    ),
  );
}
