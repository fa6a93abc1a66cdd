import { setTimeout as sleep } from 'node:timers/promises';
import { RUN } from '../deployment.js';
import { history, isOf, parts } from '../input.js';

/** A worker publishes its starting model only once. */
const AT_FIRST_START = ['after append model-chunks', 'after append model-weights', 'after append models'];
const BOUNDARIES = [
  'inside write',
  'after write',
  'after append page-facts',
  'after append groups',
  'before append groups',
  'after commit revisions',
  'after append revisions',
  'before append revisions',
];
/** In the order in which a run with one round meets them. The last three are those of `refresh`. */
const IN_TRAINING = [
  'before commit groups',
  'after commit groups',
  'after append model-chunks',
  'after append model-weights',
  'after append models',
  'after append page-facts',
  'inside write',
  'after write',
];
/** Enough for the four batches that a kill may wait for, since batches double. */
const PAGES_A_LIFE = 8;
const GROUPS = ['build.revisions', 'build.verdicts', 'train.groups'];
/** After the other kills, the drill spares the next worker the wait for the dead one's session to time out. */
const TIMEOUT_EVERY = 10;

async function kill(deployment, worker) {
  await worker.kill();
  const { servers, settings, workers } = deployment;
  if (servers && workers.length % TIMEOUT_EVERY)
    await Promise.all(GROUPS.map((group) => servers.evict(settings.kafkaTopicPrefix + group)));
}

/** Each life gets one more file, so that it has revisions to ingest as well as to build. */
async function kills({ deployment, random, size }) {
  const revisions = history(PAGES_A_LIFE * (size.kills + 1), random);
  const inputs = parts(revisions, size.kills + 1);
  const files = inputs.map((part) => deployment.file(part));
  const start = (count) => deployment.start([...RUN, '--input', ...files.slice(0, count)]);
  const atBoundaries = Math.ceil(size.kills * 0.6);
  const first = size.kills > BOUNDARIES.length ? AT_FIRST_START : [];
  const later = Array.from({ length: size.kills - first.length }, (_, i) =>
    i < atBoundaries - first.length ? BOUNDARIES[i % BOUNDARIES.length] : 'random',
  );

  let startMs = 0;
  for (const [life, moment] of [...first, ...random.shuffled(later)].entries()) {
    const [worker, started] = [start(life + 1), performance.now()];
    if (moment !== 'random') {
      const nth = first.includes(moment) || moment.endsWith('append revisions') ? 1 : random.between(1, 4);
      await worker.reach(moment, { nth });
    } else {
      // However fast the machine is, the worker must not finish before it is killed.
      const last = inputs[life].at(-1);
      worker.reach('after write', { where: (pages) => pages.some((page) => isOf(last, page)) });
      if (startMs && random.chance(0.3)) {
        await sleep((startMs * random.between(0, 100)) / 100);
      } else {
        (await worker.reach('before append groups')).release();
        startMs = performance.now() - started;
        await sleep(random.between(0, 400));
      }
    }
    await kill(deployment, worker);
  }

  const last = start(files.length);
  const { release } = await last.reach('before read', { nth: 3 });
  last.killTensors();
  release();
  await last.succeed();
  return {
    revisions,
    did: `${atBoundaries} kills at boundaries, ${size.kills - atBoundaries} at random, 1 of the tensor process`,
  };
}

async function killsInTraining({ deployment, revisions: all }) {
  const revisions = all.slice(0, 60);
  const args = [
    'run',
    '--no-serve',
    '--model',
    'none',
    '--steps',
    '20',
    '--input',
    deployment.file(revisions),
  ];
  for (const moment of IN_TRAINING) {
    const worker = deployment.start(args);
    await worker.reach(moment);
    await kill(deployment, worker);
  }
  await deployment.start(args).succeed();
  return { revisions, did: `${IN_TRAINING.length} kills at the boundaries of train and refresh` };
}

export const KILLS = [
  { name: 'kills', run: kills, short: true },
  { name: 'kills-embedded', run: kills, short: true, embedded: true },
  { name: 'kills-in-training', run: killsInTraining, trains: true },
  { name: 'kills-in-training-embedded', run: killsInTraining, trains: true, embedded: true },
];
