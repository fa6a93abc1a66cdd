import { deepEqual } from 'node:assert/strict';
import { readModelHistory } from '../../../dist/src/train/models/history.js';
import { parts } from '../input.js';

const FROM_NOTHING = ['--model', 'none'];
const TRAIN = ['train', ...FROM_NOTHING, '--steps', '20'];

const eventsOf = async (deployment) =>
  (await readModelHistory(await deployment.log())).entries.map(({ event }) => event);

/**
 * A trained model comes while an edit that was read without it is on its way to the graph. The starter follows
 * while pages that were refreshed for the first model are on theirs, and edits overtake them.
 */
async function promotions({ deployment, revisions }) {
  const [first, second, third] = parts(revisions, 3);
  const builder = deployment.join('build', ...FROM_NOTHING);
  await deployment.ingest(first);
  await deployment.caughtUp([builder]);

  const editing = builder.reach('before write');
  await deployment.ingest(second);
  const edit = await editing;
  const refreshing = builder.reach('before write', { nth: 2, where: ([{ epoch }]) => epoch === 1 });
  await deployment.join(...TRAIN, '--drain').succeed();
  const refresh = await refreshing;
  edit.release();

  const newcomer = deployment.join('build', '--model', 'starter');
  const reading = newcomer.reach('after write');
  await deployment.ingest(third);
  (await reading).release();
  await deployment.caughtUp([builder, newcomer]);
  const written = builder.reach('after write');
  refresh.release();
  (await written).release();
  await deployment.caughtUp([builder, newcomer]);
  await Promise.all([builder.stop(), newcomer.stop()]);
  deepEqual(await eventsOf(deployment), ['promoted', 'imported']);
  return { did: 'an edit and a refresh were written after their model had been replaced' };
}

/** Both have put their first model's weights in the log before either claims the epoch. */
async function twoTrainers({ deployment, revisions }) {
  const [early, late] = parts(revisions, 2);
  const log = await deployment.log();
  const trainers = [1, 2].map(() => deployment.join(...TRAIN, '--round-pages', '30'));
  const publishing = Promise.all(trainers.map((trainer) => trainer.reach('after append model-weights')));
  await deployment.untilGrouped('train.groups', trainers);
  const builder = deployment.join('build', ...FROM_NOTHING);
  await deployment.ingest(early);
  for (const { release } of await publishing) release();
  await deployment.ingest(late);
  await deployment.caughtUp([builder]);
  await deployment.until(async () => !(await log.progress('groups', 'train')).lag, trainers);
  await Promise.all(trainers.map((trainer) => trainer.stop()));
  await deployment.caughtUp([builder]);
  await builder.stop();
  const events = await eventsOf(deployment);
  deepEqual(events.slice(0, 2), ['promoted', 'refused'], 'both first models served');
  return {
    did: `${events.length} rounds, of which ${events.filter((event) => event === 'promoted').length} served`,
  };
}

export const MODELS = [
  { name: 'promotions', run: promotions, pages: 150 },
  { name: 'two-trainers', run: twoTrainers, trains: true, pages: 200 },
];
