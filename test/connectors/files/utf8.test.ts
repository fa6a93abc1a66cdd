import { Readable } from 'node:stream';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { decodeUtf8 } from '../../../connectors/files/utf8.js';
import { chunk } from '../../../src/core/lists.js';

test('gives all the text before a bad byte and then refuses, wherever the chunks are cut', async () => {
  const text = fc.string({ unit: fc.constantFrom(...'aé€𝄞\uFEFF\uFFFD') });
  const bad = fc.constantFrom('e9', '80', 'ff', 'efbf', 'f09d84', 'eda080', 'c080');
  const property = fc.asyncProperty(text, bad, fc.integer({ min: 1, max: 30 }), async (good, hex, size) => {
    const bytes = [...Buffer.from(good), ...Buffer.from(hex, 'hex'), ...Buffer.from('after')];
    const chunks = Readable.from(chunk(bytes, size).map((some) => Buffer.from(some)));
    let given = '';
    const readAll = async () => {
      for await (const piece of decodeUtf8(chunks, () => expect.unreachable('refused'))) given += piece;
    };
    await expect(readAll()).rejects.toThrow('refused');
    expect(given).toBe(good);
  });
  await fc.assert(property, { seed: 1, numRuns: 300 });
});
