import { RUN } from '../deployment.js';
import { keyOf } from '../input.js';

const LEAK_BYTES = 512 * 2 ** 20;

/** Plants a fault for each check, and passes only if every check finds its own. */
async function control({ deployment, revisions }) {
  const junk = { ...revisions[0], timestamp: 'never' };
  const worker = deployment.start([...RUN, '--input', deployment.file([junk, ...revisions])]);
  const last = keyOf(
    revisions.findLast((one) => revisions.filter((other) => keyOf(other) === keyOf(one)).length === 1),
  );
  for (const effect of ['append groups', 'append page-facts', 'write'])
    worker.at(`before ${effect}`, (pages) =>
      pages.some(({ key }) => key === last) ? { skip: true } : undefined,
    );
  (await worker.reach('after write')).release({ leakBytes: LEAK_BYTES });
  await worker.succeed();
  return { did: 'the checks found a lost batch, a dead letter and a leak' };
}

export const CONTROL = {
  name: 'control',
  run: control,
  short: true,
  embedded: true,
  mustFail: ['facts', 'groups', 'page-facts', 'letters', 'growth', 'rss'],
};
