import { expect, test, vi } from 'vitest';
import { pack } from '../../../schemas/codec.js';
import { BadMessageError } from '../../../src/core/ports/errors.js';
import { bufferGroups } from '../../../topologies/stages/buffer-groups.js';
import { cold, expectMarbles, followsItsSource } from '../../support/marbles.js';
import { head, page } from '../../support/stages.js';

followsItsSource(() => bufferGroups({}));

test('buffers groups and emits nothing, and blames a record that is none', async () => {
  const buffer = { put: vi.fn() };
  const message = { v: 2, page: page(1).page, version: page(1).version };
  const source = cold('-a-b', { a: [{ value: pack(message) }], b: [{ value: Buffer.from('junk') }] });
  await expectMarbles(source.pipe(bufferGroups(buffer)), '---#', { '#': expect.any(BadMessageError) });
  expect(buffer.put.mock.calls).toMatchObject([[head(1)]]);
});
