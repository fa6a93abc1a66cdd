import { concatMap, type MonoTypeOperatorFunction } from 'rxjs';
import type { Log } from '../../src/core/ports/log.js';
import type { Labelled } from './label.js';

/** Passes pages on once their groups are on [groups]. */
export function appendGroups<T extends Labelled>(log: Log): MonoTypeOperatorFunction<T[]> {
  return concatMap(async (pages) => {
    const messages = pages.flatMap(({ groups }) => groups ?? []);
    if (messages.length) await log.append('groups', messages);
    return pages;
  });
}
