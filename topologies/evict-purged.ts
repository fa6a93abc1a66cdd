import { asyncScheduler, concat, type MonoTypeOperatorFunction } from 'rxjs';
import { Erasure } from '../schemas/erasure.js';
import { digest } from '../src/core/identity.js';
import { forgetAll } from '../src/core/memo.js';
import type { PurgeableCache } from '../src/core/ports/purgeable-cache.js';
import type { Checkpoints, TrainingBuffer } from '../src/core/ports/local-state.js';
import type { Reader } from '../src/core/ports/reader.js';
import type { Log } from '../src/core/ports/log.js';
import { parseMessage, TopicFollower } from '../src/log/topic-follower.js';
import type { StreamEvent } from './events.js';
import { periodically } from './operators/alongside.js';
import { sequence } from './operators/sequence.js';

const POLL_MS = 1000;
/** A page that is in hand at its purge is cached again, so it is forgotten once more when that work is over. */
const IN_HAND_MS = 60_000;

export interface EvictPorts {
  log: Log;
  checkpoints: Checkpoints;
  /** The stores of this worker's data folder. It is called only once there is something to erase. */
  openFolder: () => { buffer: TrainingBuffer; caches: PurgeableCache[] };
  reader?: Pick<Reader, 'forget'>;
}

/** [erasures] ▶ this worker's caches, for as long as its stream runs. A worker that was stopped does so at its start. */
export function evictPurged(ports: EvictPorts): MonoTypeOperatorFunction<StreamEvent> {
  const { log, checkpoints } = ports;
  let folder: ReturnType<EvictPorts['openFolder']> | undefined;
  let again = Infinity;
  const inHand: Erasure['page'][] = [];
  const forgetInHand = (): Promise<unknown> =>
    Promise.all(inHand.splice(0).map(async (page) => ports.reader?.forget?.(page)));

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
  const pending = new Map<string, Erasure>();
  const follower = new TopicFollower(log, 'erasures', (record) => {
    const key = `erased ${digest(record.value)}`;
    if (!checkpoints.get(key)) pending.set(key, parseMessage(Erasure, record));
  });

  async function evict(): Promise<void> {
    await follower.catchUp();
    if (!pending.size && asyncScheduler.now() < again) return;
    for (const { page } of pending.values()) inHand.push(page);
    if (!pending.size) await forgetInHand();
    forgetAll();
    again = pending.size ? asyncScheduler.now() + IN_HAND_MS : Infinity;
    // All workers of a log in a file share its folder, which the purge itself has scrubbed.
    if (pending.size && !log.rewriter) eraseFromFolder([...pending.values()]);
    checkpoints.set(Object.fromEntries([...pending.keys()].map((key) => [key, 1])));
    pending.clear();
  }

  return (events) =>
    concat(sequence([evict]), events.pipe(periodically(POLL_MS, evict)), sequence([forgetInHand]));
}
