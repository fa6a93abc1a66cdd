import { expect, test } from 'vitest';
import { appendRevision } from '../../../topologies/stages/append-revision.js';
import { cold, expectMarbles, followsItsSource, takes } from '../../support/marbles.js';
import { revision } from '../../support/stages.js';

followsItsSource(() => appendRevision({ append: takes(2) }));

test('appends one at a time under its page’s key, and then emits it', async () => {
  const [log, a, b] = [{ append: takes(2) }, revision(1), revision(2)];
  await expectMarbles(cold('-ab|', { a, b }).pipe(appendRevision(log)), '---a-(b|)', {
    a: { type: 'ingested', revision: a },
    b: { type: 'ingested', revision: b },
  });
  expect(log.append.mock.calls).toMatchObject(['w:1', 'w:2'].map((key) => ['revisions', [{ key }]]));
});
