import { test } from 'vitest';
import { markNewest } from '../../../topologies/stages/mark-newest.js';
import { cold, expectMarbles, followsItsSource } from '../../support/marbles.js';
import { revision } from '../../support/stages.js';

followsItsSource(markNewest);

test('marks each page’s newest revision and every removal, wherever they stand in the batch', () => {
  const batch = [
    revision(1, { revisionId: 3 }),
    revision(1, { revisionId: 2 }),
    revision(1, { revisionId: 1, kind: 'suppress' }),
    revision(2),
  ];
  return expectMarbles(cold('-a|', { a: batch }).pipe(markNewest()), '-a|', {
    a: [true, false, true, true].map((needsLabels, n) => ({ needsLabels, isSuperseded: n === 1 || n === 2 })),
  });
});
