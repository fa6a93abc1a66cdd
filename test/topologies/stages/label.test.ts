import { expect, test, vi } from 'vitest';
import { label } from '../../../topologies/stages/label.js';
import { cold, expectMarbles, followsItsSource } from '../../support/marbles.js';
import { annotated, head, slowPorts } from '../../support/stages.js';

// Compression runs on other threads, which the fake clock does not wait for.
vi.mock('../../../schemas/codec.js', async (original) => ({
  ...(await original()),
  packAsync: async () => 'packed',
}));

followsItsSource(() => label(slowPorts()));

test('adds groups only to the pages that need them', () =>
  expectMarbles(
    cold('-a-b-|', { a: annotated(1, { needsLabels: true }), b: annotated(2) }).pipe(label(slowPorts())),
    '-a-b-|',
    {
      a: head(1, { groups: { key: 'w:1' } }),
      b: expect.not.objectContaining({ groups: expect.anything() }),
    },
  ));
