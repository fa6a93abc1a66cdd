import { deepEqual, ok } from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Disturbance, Drill } from '../drill.js';
import { uneditedKeys } from '../input.js';

const SLOW_MS = 90_000;

/** The tensor process takes long, and the worker must keep its place in the group. */
const slowPage: Disturbance = async ({ deployment, revisions }) => {
  await deployment.ingest(revisions);
  const worker = deployment.join('build', '--drain');
  const release = await worker.reach('after read', { nth: 20 });
  const before = await deployment.members('build.revisions');
  ok(before.length, 'the worker was not in its group');
  await sleep(SLOW_MS);
  deepEqual(await deployment.members('build.revisions'), before, 'the worker lost its place in the group');
  release();
  await worker.succeed();
  return { did: 'a read took 90 s, and the worker kept its partitions' };
};

/** The page stops the heartbeats of whichever worker takes it, every time, and must not go round for ever. */
const blockingPage: Disturbance = async ({ deployment, revisions }) => {
  await deployment.ingest(revisions);
  const slow = uneditedKeys(revisions)[15];
  const workers = [1, 2].map(() => deployment.join('build', '--drain'));
  let blocks = 0;
  for (const worker of workers) {
    worker.at('before append groups', (pages) => {
      if (!pages.some(({ key }) => key === slow)) return undefined;
      if (++blocks > 2 * workers.length) worker.signal('SIGKILL');
      return { blockMs: SLOW_MS };
    });
  }
  await Promise.all(workers.map((worker) => worker.succeed()));
  ok(blocks, 'no worker met the page');
  return { did: `a page blocked two workers' event loops for 90 s, ${blocks} times in all` };
};

export const SLOW_PAGES: Drill[] = [
  { name: 'slow-page', run: slowPage },
  { name: 'blocking-page', run: blockingPage },
];
