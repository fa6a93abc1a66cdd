import { expect, test } from 'vitest';
import { UsageError } from '../../../src/core/ports/errors.js';
import { applyVerdict } from '../../../topologies/stages/apply-verdict.js';
import { cold, expectMarbles, followsItsSource, takes } from '../../support/marbles.js';
import { slowPorts } from '../../support/stages.js';

const open = () => ({ ...slowPorts(), graph: { facts: takes(2, () => []), pages: takes(1, (ids) => ids) } });

followsItsSource(() => applyVerdict(open()));

test('emits a verdict’s pages once the graph has it, and fails on a record that is no verdict', async () => {
  const hashes = { fact: 'f', subject: 's', property: 'P1', value: 'v', qualifiers: [], sentences: [] };
  const value = JSON.stringify({ v: 1, at: '', verdict: 'rejected', ...hashes, pages: ['w:1'] });
  const [ports, source] = [open(), cold('-a----b', { a: { offset: 5, value }, b: { value: '{}' } })];
  await expectMarbles(source.pipe(applyVerdict(ports)), '----a-#', {
    a: { offset: 5, pages: ['w:1'] },
    '#': expect.any(UsageError),
  });
  expect(ports.graph.facts).toHaveBeenCalledWith(['f']);
});
