import { deepEqual } from 'node:assert/strict';
import { TRAINERS } from '../../../src/core/ports/log.js';
import { readModelHistory } from '../../../src/train/models/history.js';
import type { Deployment } from '../deployment.js';
import type { Disturbance, Drill } from '../drill.js';
import { part } from '../input.js';

const TRAIN = ['train', '--model=none', '--steps=20'];

const eventsOf = async ({ wiring }: Deployment): Promise<string[]> =>
  (await readModelHistory(await wiring.log())).entries.map(({ event }) => event);

/**
 * A trained model comes while an edit that was read without it is on its way to the graph. The starter follows
 * while pages that were refreshed for the first model are on theirs, and edits overtake them.
 */
const promotions: Disturbance = async ({ deployment, revisions }) => {
  const builder = deployment.join('build', '--model=none');
  await deployment.ingest(part(revisions, 0, 3));
  await deployment.caughtUp([builder]);

  const editing = builder.reach('before write');
  await deployment.ingest(part(revisions, 1, 3));
  const releaseEdit = await editing;
  const refreshing = builder.reach('before write', { nth: 2, where: ({ epoch }) => epoch === 1 });
  await deployment.join(...TRAIN, '--drain').succeed();
  const releaseRefresh = await refreshing;
  releaseEdit();

  const newcomer = deployment.join('build', '--model=starter');
  await Promise.all([newcomer.pass('after write'), deployment.ingest(part(revisions, 2, 3))]);
  await deployment.caughtUp([builder, newcomer]);
  releaseRefresh();
  await builder.pass('after write');
  await deployment.caughtUp([builder, newcomer]);
  await Promise.all([builder.stop(), newcomer.stop()]);
  deepEqual(await eventsOf(deployment), ['promoted', 'imported']);
  return { did: 'an edit and a refresh were written after their model had been replaced' };
};

/** Both have put their first model's weights in the log before either claims the epoch. */
const twoTrainers: Disturbance = async ({ deployment, revisions }) => {
  const log = await deployment.wiring.log();
  const trainers = [1, 2].map(() => deployment.join(...TRAIN, '--round-pages=30'));
  const publishing = Promise.all(trainers.map((trainer) => trainer.reach('after append model-weights')));
  await deployment.untilGrouped('train.groups', trainers);
  const builder = deployment.join('build', '--model=none');
  await deployment.ingest(part(revisions, 0, 2));
  for (const release of await publishing) release();
  await deployment.ingest(part(revisions, 1, 2));
  await deployment.caughtUp([builder]);
  await deployment.until(async () => !(await log.progress('groups', TRAINERS)).lag, trainers);
  await Promise.all(trainers.map((trainer) => trainer.stop()));
  await deployment.caughtUp([builder]);
  await builder.stop();
  const events = await eventsOf(deployment);
  deepEqual(events.slice(0, 2), ['promoted', 'refused'], 'both first models served');
  return {
    did: `${events.length} rounds, of which ${events.filter((event) => event === 'promoted').length} served`,
  };
};

export const MODELS: Drill[] = [
  { name: 'promotions', run: promotions, pages: 150 },
  { name: 'two-trainers', run: twoTrainers, trains: true, pages: 200 },
];
