import { expect, test } from 'vitest';
import { markSent } from '../../../topologies/stages/mark-sent.js';
import { admission } from '../../support/following.js';
import { cold, expectMarbles, followsItsSource } from '../../support/marbles.js';
import { revision } from '../../support/stages.js';

const open = () => ({ ...admission(), log: { bars: ({ pageId }) => pageId === '2' } });

followsItsSource(() => markSent(open()));

test('notes each revision, but not a purged one', async () => {
  const [ports, values] = [open(), { a: { revision: revision(1) }, b: { revision: revision(2) } }];
  await expectMarbles(cold('-a-b-|', values).pipe(markSent(ports)), '-a-b-|', values);
  expect(['1', '2'].map((id) => ports.storeOf('w').sent.get(id)?.title)).toEqual(['Lunsby', undefined]);
});
