import { test } from 'vitest';
import { parse } from '../../../topologies/stages/parse.js';
import { cold, expectMarbles, followsItsSource } from '../../support/marbles.js';
import { head, revision } from '../../support/stages.js';

followsItsSource(parse);

test('adds the prose, of which a deletion has none, and keeps the earlier layers', () => {
  const source = cold('-a-b|', {
    a: { revision: revision(1), needsLabels: true },
    b: { revision: revision(2, { kind: 'delete' }) },
  });
  return expectMarbles(source.pipe(parse()), '-a-b|', {
    a: head(1, { prose: { sentences: [{ text: 'It is old.' }] }, needsLabels: true }),
    b: head(2, { prose: undefined }),
  });
});
