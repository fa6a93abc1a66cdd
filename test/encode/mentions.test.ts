import { expect, test } from 'vitest';
import { resolve } from '../../src/encode/coreference.js';
import { findMentions, spansOf } from '../../src/encode/mentions.js';
import { SPEC } from '../support/documents.js';

/** Of a window of eight words, each one piece. `scores` are logits, by "first-last kind". */
function found(scores: Record<string, number>, given = {}) {
  const words = Array.from({ length: 8 }, (_, n) => ({ first: n, last: n }));
  const input = { pieces: [], shapes: [], paragraphs: [words], links: [], dates: [], ...given };
  const spans = spansOf(input);
  const data = Float32Array.from(
    spans.flatMap(({ first, last }) => SPEC.kinds.map((kind) => scores[`${first}-${last} ${kind}`] ?? -20)),
  );
  return findMentions(input, spans, { data, columns: SPEC.kinds.length }, SPEC.kinds).map(
    ({ first, last, kind }) => `${first}-${last} ${kind}`,
  );
}

test('of spans that overlap, the likeliest is the mention', () => {
  expect(found({ '0-1 person': 2, '1-2 place': 3, '2-2 place': 1, '5-5 person': -3 })).toEqual(['1-2 place']);
});

test('a role may hold a name', () => {
  expect(found({ '0-2 role': 2, '2-2 place': 3 })).toEqual(['0-2 role', '2-2 place']);
});

test('a link is a mention whatever the encoder thinks, and takes its kind from it', () => {
  expect(found({ '1-3 person': 9, '2-3 place': -9 }, { links: [{ first: 2, last: 3 }] })).toEqual([
    '2-3 place',
  ]);
});

test('dates are cut by their spelling, but not out of a name', () => {
  const dates = [0, 2, 5].map((n) => ({ first: n, last: n }));
  expect(found({ '0-2 time': 5, '5-6 place': 2 }, { dates })).toEqual(['0-0 time', '2-2 time', '5-6 place']);
});

function clustersOf(kinds: string[], logits: Record<string, number>, gap = 2) {
  const data = Float32Array.from(
    kinds.flatMap((_, n) => kinds.map((_, other) => logits[`${n}>${other}`] ?? -9)),
  );
  return resolve(kinds.map((kind, n) => ({ kind, first: n * gap, last: n * gap })) as never, {
    data,
    columns: kinds.length,
  }).clusters;
}

test("a pronoun joins the thing that has most of its antecedents' chance together", () => {
  expect(
    clustersOf(['person', 'person', 'person', 'reference'], { '2>0': 5, '3>0': 4, '3>2': 4, '3>1': 4.2 }),
  ).toEqual([[0, 2, 3], [1]]);
});

test('a pronoun may come before its name, and one with no name is in no cluster', () => {
  expect(
    clustersOf(['reference', 'person', 'reference', 'reference'], { '0>1': 3, '1>0': 9, '3>2': 9 }),
  ).toEqual([[0, 1]]);
});

test("a person's other name needs better odds from afar than from beside the first", () => {
  const named = (gap: number) => clustersOf(['person', 'person'], { '1>0': 1 }, gap);
  expect([named(10), named(100)]).toEqual([[[0, 1]], [[0], [1]]]);
});
