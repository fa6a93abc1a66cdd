import { expect, test } from 'vitest';
import { annotate } from '../../../topologies/stages/annotate.js';
import { cold, expectMarbles, followsItsSource } from '../../support/marbles.js';
import { modelFiles } from '../../support/models.js';
import { head, page, slowPorts } from '../../support/stages.js';

followsItsSource(() => annotate(slowPorts()));

test('adds each page’s document, by its model or else by the starter, and a removal needs no reader', async () => {
  const [files, starter] = [modelFiles(), modelFiles()];
  const ports = { ...slowPorts(), starter: () => starter };
  const source = cold('-ab------c-|', {
    a: page(1, { model: { files } }),
    b: page(2),
    c: page(3, { prose: undefined }),
  });
  const document = { mentions: [{ text: 'Lunsby' }] };
  await expectMarbles(source.pipe(annotate(ports)), '----a--b-c-|', {
    a: head(1, { document, model: {} }),
    b: head(2, { document }),
    c: head(3, { document: { mentions: [] } }),
  });
  expect(ports.reader.read.mock.calls.map(([model]) => model)).toEqual([files, starter]);
});
