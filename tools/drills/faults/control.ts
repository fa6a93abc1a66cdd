import { at } from '../../../src/core/lists.js';
import { RUN } from '../deployment.js';
import type { Drill } from '../drill.js';
import { uneditedKeys } from '../input.js';

const LEAK_BYTES = 512 * 2 ** 20;

/** Plants a fault for each check, and passes only if every check finds its own. */
export const CONTROL: Drill = {
  name: 'control',
  short: true,
  embedded: true,
  pages: 6,
  mustFail: ['facts', 'groups', 'page-facts', 'letters', 'growth', 'rss'],
  async run({ deployment, revisions }) {
    const junk = { ...at(revisions, 0), timestamp: 'never' };
    const worker = deployment.start([...RUN, '--input', deployment.file([junk, ...revisions])]);
    const lost = uneditedKeys(revisions).at(-1);
    for (const point of ['before append groups', 'before append page-facts', 'before write'] as const)
      worker.at(point, (pages) => (pages.some(({ key }) => key === lost) ? { skip: true } : undefined));
    (await worker.reach('after write'))({ leakBytes: LEAK_BYTES });
    await worker.succeed();
    return { did: 'the checks found a lost batch, a dead letter and a leak' };
  },
};
