import { deepEqual, ok } from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { keyOf } from '../input.js';

const SLOW_MS = 90_000;

/** The tensor process takes long, and the worker must keep its place in the group. */
async function slowPage({ deployment, revisions }) {
  await deployment.ingest(revisions);
  const members = () => deployment.members('build.revisions');
  const worker = deployment.join('build', '--drain');
  const { release } = await worker.reach('after read', { nth: 20 });
  const before = await members();
  ok(before.length, 'the worker was not in its group');
  await sleep(SLOW_MS);
  deepEqual(await members(), before, 'the worker lost its place in the group');
  release();
  await worker.succeed();
  return { did: 'a read took 90 s, and the worker kept its partitions' };
}

/** The page stops the heartbeats of whichever worker takes it, every time, and must not go round for ever. */
async function blockingPage({ deployment, revisions }) {
  await deployment.ingest(revisions);
  const keys = revisions.map(keyOf);
  const slow = keys.slice(20).find((key) => keys.indexOf(key) === keys.lastIndexOf(key));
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
}

export const SLOW_PAGES = [
  { name: 'slow-page', run: slowPage },
  { name: 'blocking-page', run: blockingPage },
];
