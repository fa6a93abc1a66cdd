import { expect, test } from 'vitest';
import { write } from '../../../topologies/stages/write.js';
import { cold, expectMarbles, FAILURE, followsItsSource, takes } from '../../support/marbles.js';
import { head, page, slowPorts } from '../../support/stages.js';

const parts = { a: [page(1, { facts: [], groups: 'g' })], b: [page(2, { facts: [] })] };
const built = (pageId: number) => head(pageId, { type: 'built', facts: [], written: true, added: ['f'] });

followsItsSource(() => write(slowPorts(), 'built'));

test('writes one part at a time, and emits the pages at the batch’s end', () =>
  expectMarbles(cold('-ab|', parts).pipe(write(slowPorts(), 'built')), '-------(ab|)', {
    a: built(1),
    b: built(2),
  }));

test('fails only once the write that is under way has ended, and then emits no page', () =>
  expectMarbles(cold('-a#', parts).pipe(write(slowPorts(), 'built')), '----#'));

test('gives the sink a page after the topic, and the graph none that the sink refused', async () => {
  const ports = { ...slowPorts(), sink: takes(1, () => Promise.reject(FAILURE)) };
  await expectMarbles(cold('-a|', parts).pipe(write(ports, 'built')), '---#');
  expect([ports.sink.mock.calls, ports.graph.writePages.mock.calls]).toEqual([
    [[[page(1, { facts: [] })]]],
    [],
  ]);
});
