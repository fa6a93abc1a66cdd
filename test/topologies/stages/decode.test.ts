import { expect, test } from 'vitest';
import { decode } from '../../../topologies/stages/decode.js';
import { cold, expectMarbles, followsItsSource } from '../../support/marbles.js';
import { modelFiles } from '../../support/models.js';
import { annotated, head, slowPorts } from '../../support/stages.js';

followsItsSource(() => decode(slowPorts()));

test('stamps each page with its model’s epoch, keeps its groups, and lets go of its document', () => {
  const source = cold('-a-b-b-|', {
    a: annotated(1, { model: { epoch: 7, files: modelFiles() }, groups: 'g' }),
    b: annotated(2),
  });
  return expectMarbles(source.pipe(decode(slowPorts())), '-a-b-c-|', {
    a: head(1, { version: { epoch: 7 }, facts: [], groups: 'g' }),
    b: head(2, { version: { epoch: 0 }, facts: [] }),
    c: expect.not.objectContaining({ document: expect.anything() }),
  });
});
