import { expect, test, vi } from 'vitest';
import { pageKey } from '../../src/core/version.js';
import { claimsOf } from '../../src/decode/claims.js';
import { groupsOf } from '../../src/graph/page-steps.js';
import { en } from '../../src/lang/en/index.js';
import { GivenEncoder } from '../../src/train/documents.js';
import { reread } from '../../src/train/reread.js';
import { encoder, pageReader, read, starter } from '../support/encoder.js';
import { knowledgeBase } from '../support/pages.js';
import { painter } from '../support/painters.js';

const [{ fields, items }, cache] = [painter(1), new Map()];
const readCaching = pageReader(starter, encoder, cache);
const { document } = await read(fields, items, { read: (_, page) => readCaching.read(page) });
const page = await groupsOf(document, knowledgeBase(items));

async function rereadBy(model) {
  const encode = vi.fn(encoder.encode);
  const given = new GivenEncoder({ ...encoder, encode }, en, () => cache.get(pageKey(document.page)));
  const [[again]] = await reread([page], [model], given);
  return { again: again.document, encoded: encode.mock.calls.length };
}

const likely = (one) =>
  claimsOf(one, starter.spec)
    .filter(({ logit }) => logit > 0)
    .map(({ subject, property, value, logit }) => [subject.value, property, value.value, logit.toFixed(1)]);

test("a round takes a builder's windows, encodes nothing, and has the builder's claims", async () => {
  const { again, encoded } = await rereadBy(starter);
  expect(likely(document)).not.toEqual([]);
  expect([encoded, likely(again)]).toEqual([0, likely(document)]);
});

test('but not once its pair scorer has changed', async () => {
  const scorer = starter.weights.scorer.map(() => -1);
  const { again, encoded } = await rereadBy({ ...starter, weights: { ...starter.weights, scorer } });
  expect([encoded > 0, again.candidates]).toEqual([true, []]);
});
