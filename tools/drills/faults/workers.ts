import { setTimeout as sleep } from 'node:timers/promises';
import kafkajs from 'kafkajs';
import type { Revision } from '../../../schemas/revision.js';
import { pageKey } from '../../../src/core/version.js';
import type { Disturbance, Drill } from '../drill.js';
import { ARTICLES, deleted, edited, part } from '../input.js';
import type { PagesAtHand, Point } from '../protocol.js';

/** Long enough for a write that no lock holds up. */
const OVERLAP_MS = 400;

/** A worker is stopped with a revision in hand. Another builds that page's later ones, and then the first wakes. */
const stoppedAt =
  (point: Point): Disturbance =>
  async ({ deployment, revisions }) => {
    const early = part(revisions, 0, 2);
    await deployment.ingest(early);
    const zombie = deployment.join('build');
    const release = await zombie.reach(point, {
      where: ({ key, timestamp = '' }) =>
        early.some((later) => pageKey(later) === key && later.timestamp > timestamp),
    });
    zombie.signal('SIGSTOP');
    const stopped = performance.now();
    await deployment.join('build', '--drain').succeed();
    const seconds = Math.round((performance.now() - stopped) / 1000);
    zombie.signal('SIGCONT');
    release();
    await zombie.pass('after write');
    await deployment.ingest(part(revisions, 1, 2));
    await deployment.caughtUp([zombie]);
    await zombie.stop();
    return { did: `woke after ${seconds} s, wrote its old batch, and rejoined` };
  };

/** Each change comes while every worker holds a batch that is not committed. */
const joiningAndLeaving: Disturbance = async ({ deployment, revisions }) => {
  const workers = [deployment.join('build')];
  const changes = ['join', 'join', 'stop', 'kill', 'join'] as const;
  for (const [i, change] of changes.entries()) {
    const holding = Promise.all(workers.map((worker) => worker.reach('after write')));
    await deployment.ingest(part(revisions, i, changes.length));
    const releases = await holding;
    if (change === 'join') workers.push(deployment.join('build'));
    else await workers.shift()?.[change]();
    await deployment.untilGrouped('build.revisions', workers);
    for (const release of releases) release();
  }
  await deployment.caughtUp(workers);
  await Promise.all(workers.map((worker) => worker.stop()));
  return { did: '4 workers joined, 1 left and 1 was killed' };
};

/** For each article, two pages that hold it, one in each of two partitions. */
function twinPages(articles: Revision[]): [Revision, Revision][] {
  const partitionOf = kafkajs.Partitioners.DefaultPartitioner();
  const partitionMetadata = [0, 1].map((partitionId) => ({
    partitionId,
    partitionErrorCode: 0,
    leader: 0,
    replicas: [],
    isr: [],
  }));
  let pageId = 0;
  function pageIn(article: Revision, partition: number): Revision {
    const page = { ...article, pageId: String(++pageId) };
    const message = { key: pageKey(page), value: null };
    return partitionOf({ topic: '', partitionMetadata, message }) === partition
      ? page
      : pageIn(article, partition);
  }
  return articles.map((article) => [pageIn(article, 0), pageIn(article, 1)]);
}

/** Two workers each drop one of a fact's two pieces of evidence, and neither can see that the other does. */
const lastEvidence: Disturbance = async ({ deployment, size }) => {
  deployment.settings.kafkaPartitions = 2;
  const pairs = twinPages(ARTICLES.slice(0, size.pairs + 1));
  const revisions = pairs.flat();
  await deployment.ingest(revisions);
  const [first, second] = [deployment.join('build'), deployment.join('build')];
  await deployment.untilGrouped('build.revisions', [first, second]);
  await deployment.caughtUp([first, second]);

  // The first pair is left alone, so that some facts remain.
  for (const [i, [one, other]] of pairs.slice(1).entries()) {
    const drops = [edited(one), i % 4 < 2 ? edited(other) : deleted(other)];
    const where = ({ timestamp }: PagesAtHand[number]): boolean => timestamp === edited(one).timestamp;
    const ready = Promise.all([
      first.reach('before write', { where }),
      second.reach('before write', { where }),
    ]);
    revisions.push(...drops);
    await deployment.ingest(drops);
    const [releaseFirst, releaseSecond] = await ready;
    releaseFirst();
    // Every other time, the first transaction is kept open while the second runs.
    const releaseOpen = i % 2 ? undefined : await first.reach('inside write', { where });
    releaseSecond();
    if (releaseOpen) await sleep(OVERLAP_MS).then(() => releaseOpen());
    await deployment.caughtUp([first, second]);
  }
  await Promise.all([first.stop(), second.stop()]);
  return { revisions, did: `${size.pairs} pairs of pages dropped their shared facts at once` };
};

export const WORKERS: Drill[] = [
  { name: 'stopped-worker', run: stoppedAt('before write') },
  { name: 'stopped-in-transaction', run: stoppedAt('inside write') },
  { name: 'joining-and-leaving', run: joiningAndLeaving },
  { name: 'last-evidence', run: lastEvidence, short: true },
];
