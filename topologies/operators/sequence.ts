import { concatMap, defer, from, ignoreElements, timer, type Observable } from 'rxjs';
import type { StreamEvent } from '../events.js';
import { retryOutages } from './retry-outages.js';

/** A unit of work that is safe to repeat: a cold stream, or an effect that emits nothing, such as a commit. */
export type Step = Observable<StreamEvent> | (() => unknown);

/** Lists the steps for an item. It must do no work itself, since only steps are repeated. */
export type Plan<Item> = (item: Item) => Step[];

export const pause = (ms: number): Observable<never> => timer(ms).pipe(ignoreElements());

/**
 * Runs each step once the one before it has completed. This is where outages are handled: the step that meets one is
 * repeated until it succeeds, and no other is. So stages only throw, and a commit never overtakes its effects.
 */
export function sequence(steps: readonly Step[]): Observable<StreamEvent> {
  return from(steps).pipe(
    concatMap((step) =>
      retryOutages(typeof step === 'function' ? defer(async () => step()).pipe(ignoreElements()) : step),
    ),
  );
}

/** A `sequence` whose first step is to find out what the others are. */
export function deferSequence(plan: () => Step[] | Promise<Step[]>): Observable<StreamEvent> {
  return sequence([defer(async () => plan()).pipe(concatMap(sequence))]);
}
