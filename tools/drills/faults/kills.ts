import { setTimeout as sleep } from 'node:timers/promises';
import { at, range } from '../../../src/core/lists.js';
import { pageKey } from '../../../src/core/version.js';
import { RUN, type Deployment } from '../deployment.js';
import type { Disturbance, Drill } from '../drill.js';
import { history, part } from '../input.js';
import type { Point } from '../protocol.js';
import type { Worker } from '../worker.js';

/** A worker publishes its starting model only once. */
const PUBLISHING: Point[] = [
  'after append model-chunks',
  'after append model-weights',
  'after append models',
];
const BOUNDARIES: Point[] = [
  'inside write',
  'after write',
  'after append page-facts',
  'after append groups',
  'before append groups',
  'after commit revisions',
  'after append revisions',
  'before append revisions',
];
const REFRESHING: Point[] = ['after append page-facts', 'inside write', 'after write'];
/** In the order in which a run with one round meets them. */
const IN_TRAINING: Point[] = ['before commit groups', 'after commit groups', ...PUBLISHING, ...REFRESHING];
/** Enough for the four batches that a kill may wait for, since batches double. */
const PAGES_A_LIFE = 8;
const GROUPS = ['build.revisions', 'build.verdicts', 'train.groups'];
/** After the other kills, the drill spares the next worker the wait for the dead one's session to time out. */
const TIMEOUT_EVERY = 10;

async function kill(deployment: Deployment, worker: Worker): Promise<void> {
  await worker.kill();
  if (deployment.workers.length % TIMEOUT_EVERY)
    await Promise.all(GROUPS.map((group) => deployment.evict(group)));
}

/** Each life gets one more file, so that it has revisions to ingest as well as to build. */
const kills: Disturbance = async ({ deployment, dice, size }) => {
  const lives = size.kills + 1;
  const revisions = history(PAGES_A_LIFE * lives, dice);
  const files = range(lives).map((life) => deployment.file(part(revisions, life, lives)));
  const start = (life: number): Worker => deployment.start([...RUN, '--input', ...files.slice(0, life + 1)]);
  const atBoundaries = Math.ceil(size.kills * 0.6);
  const first = size.kills > BOUNDARIES.length ? PUBLISHING : [];
  const later = range(size.kills - first.length).map((i) =>
    i < atBoundaries - first.length ? at(BOUNDARIES, i % BOUNDARIES.length) : undefined,
  );

  let startMs = 0;
  for (const [life, point] of [...first, ...dice.shuffled(later)].entries()) {
    const [worker, started] = [start(life), performance.now()];
    if (point) {
      const nth = first.includes(point) || point.endsWith('append revisions') ? 1 : dice.between(1, 4);
      await worker.reach(point, { nth });
    } else {
      // However fast the machine is, the worker must not finish before it is killed.
      const last = at(part(revisions, life, lives).reverse(), 0);
      void worker.reach('after write', {
        where: ({ key, timestamp }) => key === pageKey(last) && timestamp === last.timestamp,
      });
      if (startMs && dice.chance(0.3)) {
        await sleep((startMs * dice.between(0, 100)) / 100);
      } else {
        await worker.pass('before append groups');
        startMs = performance.now() - started;
        await sleep(dice.between(0, 400));
      }
    }
    await kill(deployment, worker);
  }

  const survivor = start(size.kills);
  const release = await survivor.reach('before read', { nth: 3 });
  survivor.killTensors();
  release();
  await survivor.succeed();
  const atRandom = size.kills - atBoundaries;
  return {
    revisions,
    did: `${atBoundaries} kills at boundaries, ${atRandom} at random, 1 of the tensor processes`,
  };
};

const killsInTraining: Disturbance = async ({ deployment, revisions: all }) => {
  const revisions = all.slice(0, 60);
  const args = ['run', '--no-serve', '--model=none', '--steps=20', '--input', deployment.file(revisions)];
  for (const point of IN_TRAINING) {
    const worker = deployment.start(args);
    await worker.reach(point);
    await kill(deployment, worker);
  }
  await deployment.start(args).succeed();
  return { revisions, did: `${IN_TRAINING.length} kills at the boundaries of train and refresh` };
};

export const KILLS: Drill[] = [
  { name: 'kills', run: kills, short: true },
  { name: 'kills-embedded', run: kills, short: true, embedded: true },
  { name: 'kills-in-training', run: killsInTraining, trains: true },
  { name: 'kills-in-training-embedded', run: killsInTraining, trains: true, embedded: true },
];
