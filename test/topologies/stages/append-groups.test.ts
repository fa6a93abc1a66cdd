import { expect, test } from 'vitest';
import { appendGroups } from '../../../topologies/stages/append-groups.js';
import { cold, expectMarbles, followsItsSource, takes } from '../../support/marbles.js';

followsItsSource(() => appendGroups({ append: takes(2) }));

test('holds pages back until their groups are appended, and appends nothing for none', async () => {
  const [log, values] = [{ append: takes(2) }, { a: [{ groups: 'g' }, {}, { groups: 'h' }], b: [{}] }];
  await expectMarbles(cold('-a---b-|', values).pipe(appendGroups(log)), '---a-b-|', values);
  expect(log.append.mock.calls).toEqual([['groups', ['g', 'h']]]);
});
