import { setTimeout as sleep } from 'node:timers/promises';
import kafkajs from 'kafkajs';
import { ARTICLES, deleted, edited, keyOf, parts } from '../input.js';

/** Long enough for a write that no lock holds up. */
const OVERLAP_MS = 400;

/** A worker is stopped with a revision in hand. Another builds that page's later ones, and then the first wakes. */
const stoppedAt =
  (point) =>
  async ({ deployment, revisions }) => {
    const [early, late] = parts(revisions, 2);
    const newest = new Map(early.map((revision) => [keyOf(revision), Date.parse(revision.timestamp)]));
    await deployment.ingest(early);
    const zombie = deployment.join('build');
    const { release } = await zombie.reach(point, {
      where: (pages) => pages.some(({ key, timestamp }) => Date.parse(timestamp) < newest.get(key)),
    });
    zombie.signal('SIGSTOP');
    const stopped = performance.now();
    await deployment.join('build', '--drain').succeed();
    const seconds = Math.round((performance.now() - stopped) / 1000);
    const written = zombie.reach('after write');
    zombie.signal('SIGCONT');
    release();
    (await written).release();
    await deployment.ingest(late);
    await deployment.caughtUp([zombie]);
    await zombie.stop();
    return { did: `woke after ${seconds} s, wrote its old batch, and rejoined` };
  };

/** Each change comes while every worker holds a batch that is not committed. */
async function joiningAndLeaving({ deployment, revisions }) {
  const workers = [deployment.join('build')];
  const join = () => workers.push(deployment.join('build'));
  const changes = [join, join, () => workers.shift().stop(), () => workers.shift().kill(), join];
  for (const [i, part] of parts(revisions, changes.length).entries()) {
    const holding = Promise.all(workers.map((worker) => worker.reach('after write')));
    await deployment.ingest(part);
    const held = await holding;
    await changes[i]();
    await deployment.untilGrouped('build.revisions', workers);
    for (const { release } of held) release();
  }
  await deployment.caughtUp(workers);
  await Promise.all(workers.map((worker) => worker.stop()));
  return { did: '4 workers joined, 1 left and 1 was killed' };
}

/** For each article, two pages that hold it, one in each of two partitions. */
function twinPages(articles) {
  const partitionOf = kafkajs.Partitioners.DefaultPartitioner();
  const partitionMetadata = [0, 1].map((partitionId) => ({ partitionId, leader: 0 }));
  let pageId = 0;
  const pageIn = (article, partition) => {
    const page = { ...article, pageId: ++pageId };
    const isThere = partitionOf({ partitionMetadata, message: { key: keyOf(page) } }) === partition;
    return isThere ? page : pageIn(article, partition);
  };
  return articles.map((article) => [0, 1].map((partition) => pageIn(article, partition)));
}

/** Two workers each drop one of a fact's two pieces of evidence, and neither can see that the other does. */
async function lastEvidence({ deployment, size }) {
  deployment.settings.kafkaPartitions = 2;
  const [kept, ...pairs] = twinPages(ARTICLES.slice(0, size.pairs + 1));
  const revisions = [kept, ...pairs].flat();
  await deployment.ingest(revisions);
  const workers = [1, 2].map(() => deployment.join('build'));
  await deployment.untilGrouped('build.revisions', workers);
  await deployment.caughtUp(workers);

  for (const [i, [one, other]] of pairs.entries()) {
    const drops = [edited(one), i % 4 < 2 ? edited(other) : deleted(other)];
    const where = (pages) => pages.some(({ timestamp }) => timestamp === drops[0].timestamp);
    const ready = Promise.all(workers.map((worker) => worker.reach('before write', { where })));
    revisions.push(...drops);
    await deployment.ingest(drops);
    const [first, second] = await ready;
    // Every other time, the first transaction is kept open while the second runs.
    const open = i % 2 ? undefined : workers[0].reach('inside write', { where });
    first.release();
    const inside = await open;
    second.release();
    if (inside) await sleep(OVERLAP_MS).then(inside.release);
    await deployment.caughtUp(workers);
  }
  await Promise.all(workers.map((worker) => worker.stop()));
  return { revisions, did: `${pairs.length} pairs of pages dropped their shared facts at once` };
}

export const WORKERS = [
  { name: 'stopped-worker', run: stoppedAt('before write') },
  { name: 'stopped-in-transaction', run: stoppedAt('inside write') },
  { name: 'joining-and-leaving', run: joiningAndLeaving },
  { name: 'last-evidence', run: lastEvidence, short: true },
];
