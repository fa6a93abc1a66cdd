import {
  asyncScheduler,
  concat,
  connect,
  defer,
  endWith,
  exhaustMap,
  ignoreElements,
  interval,
  merge,
  takeUntil,
  type MonoTypeOperatorFunction,
} from 'rxjs';
import { Erasure } from '../schemas/erasure.js';
import { digest } from '../src/core/identity.js';
import { forgetAll } from '../src/core/memo.js';
import type { PurgeableCache } from '../src/core/ports/purgeable-cache.js';
import type { Checkpoints, TrainingBuffer } from '../src/core/ports/local-state.js';
import type { Log } from '../src/core/ports/log.js';
import { parseMessage, TopicFollower } from '../src/log/topic-follower.js';
import type { StreamEvent } from './events.js';
import { waitOutOutages } from './operators/wait-out-outages.js';

const POLL_MS = 1000;
/** A page that is in hand at its purge is cached again, so the memory is emptied once more when that work is over. */
const IN_HAND_MS = 60_000;

export interface ForgetPorts {
  log: Log;
  checkpoints: Checkpoints;
  /** The stores of this worker's data folder. It is called only once there is something to erase. */
  openFolder: () => { buffer: TrainingBuffer; caches: PurgeableCache[] };
}

/** [erasures] ▶ this worker's caches, for as long as its stream runs. A worker that was stopped does so at its start. */
export function forgettingPurged(ports: ForgetPorts): MonoTypeOperatorFunction<StreamEvent> {
  const { log, checkpoints } = ports;
  let folder: ReturnType<ForgetPorts['openFolder']> | undefined;
  let again = Infinity;

  function eraseFromFolder(erasures: Erasure[]): void {
    const { buffer, caches } = (folder ??= ports.openFolder());
    for (const { page, version } of erasures) {
      buffer.put({ v: 2, page, version });
      // By its revision, since the page may have come back meanwhile.
      for (const cache of caches) cache.forget(page, version.revisionId);
    }
    buffer.scrub();
  }

  /** By checkpoint. An offset would not do for one, since the folder may outlive its log. */
  const unheeded = new Map<string, Erasure>();
  const follower = new TopicFollower(log, 'erasures', (record) => {
    const key = `erased ${digest(record.value)}`;
    if (!checkpoints.get(key)) unheeded.set(key, parseMessage(Erasure, record));
  });

  async function heed(): Promise<void> {
    await follower.catchUp();
    if (!unheeded.size && asyncScheduler.now() < again) return;
    forgetAll();
    again = unheeded.size ? asyncScheduler.now() + IN_HAND_MS : Infinity;
    // All workers of a log in a file share its folder, which the purge itself has scrubbed.
    if (unheeded.size && !log.rewriter) eraseFromFolder([...unheeded.values()]);
    checkpoints.set(Object.fromEntries([...unheeded.keys()].map((key) => [key, 1])));
    unheeded.clear();
  }

  const heeding = defer(heed).pipe(ignoreElements(), waitOutOutages);
  // The stream itself reports an outage.
  const polls = interval(POLL_MS).pipe(
    exhaustMap(() => heeding),
    ignoreElements(),
  );
  return (events) =>
    concat(
      heeding,
      events.pipe(
        connect((shared) => merge(shared, polls.pipe(takeUntil(shared.pipe(ignoreElements(), endWith(0)))))),
      ),
    );
}
