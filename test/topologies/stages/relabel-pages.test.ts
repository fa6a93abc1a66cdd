import { expect, test, vi } from 'vitest';
import { relabelPages } from '../../../topologies/stages/relabel-pages.js';
import { cold, expectMarbles, followsItsSource } from '../../support/marbles.js';
import { head, page, slowPorts } from '../../support/stages.js';

// Compression runs on other threads, which the fake clock does not wait for.
vi.mock('../../../schemas/codec.js', async (original) => ({
  ...(await original()),
  packAsync: async () => 'packed',
}));

followsItsSource(() => relabelPages(slowPorts(), 'relabelled'));

test('labels a batch’s pages together, in one append, and writes no fact', async () => {
  const ports = slowPorts();
  await expectMarbles(
    cold('-(a|)', { a: [page(1), page(2)] }).pipe(relabelPages(ports, 'relabelled')),
    '-------(ab|)',
    {
      a: head(1, { type: 'relabelled' }),
      b: head(2, { type: 'relabelled' }),
    },
  );
  expect(ports.log.append.mock.calls).toMatchObject([['groups', [{ key: 'w:1' }, { key: 'w:2' }]]]);
  expect(ports.graph.writePages).not.toHaveBeenCalled();
});
