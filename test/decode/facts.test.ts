import { expect, test } from 'vitest';
import { en } from '../../src/lang/en/index.js';
import { link } from '../../src/link/things.js';
import { findFacts } from '../../src/decode/find-facts.js';
import { EMPTY_KNOWLEDGE_BASE as kb } from '../../src/core/ports/knowledge-base.js';
import { encoded, SPEC } from '../support/documents.js';

const factsOf = async (...page: Parameters<typeof encoded>) =>
  findFacts(await link(encoded(...page), kb, en), SPEC, kb);
const written = (value) => value.label ?? value.value ?? value.time.replace(/^\+|(-00)*T.*/g, '');
const linesOf = async (...page: Parameters<typeof encoded>) =>
  (await factsOf(...page))
    .map((f) =>
      [
        f.subject.label,
        f.property,
        written(f.value),
        ...f.qualifiers.flatMap((q) => [q.property, written(q.value)]),
      ].join(' '),
    )
    .sort();

test("a fact needs even odds, to which each pair of its things' mentions adds", async () => {
  const page = ['{p Runa Holm} is from {l Lunsby}, and {>^0 she} was born in {l^1 Lunsby}.'];
  expect(await linesOf(page, [[0, 'P19', 1, -0.5]])).toEqual([]);
  const [fact] = await factsOf(page, [
    [0, 'P19', 1, -0.5],
    [2, 'P19', 3, -0.5],
  ]);
  expect(fact.evidence[0].confidence).toBeCloseTo(0.548);
});

test('a thing of the wrong kind is refused with no knowledge base', async () => {
  const page = ['{p Runa Holm} founded {o Halm} in {l Lunsby}.'];
  expect(
    await linesOf(page, [
      [1, 'P112', 0, 5],
      [2, 'P112', 0, 5],
    ]),
  ).toEqual(['Halm P112 Runa Holm']);
});

test('both sides of a marriage get one answer, and the same dates', async () => {
  const page = ['{p Runa} married {p Ivar} in {t 1901}.'];
  expect(
    await linesOf(page, [
      [0, 'P26', 1, 3, ['P580', 2, 2]],
      [1, 'P26', 0, -1],
    ]),
  ).toEqual(['Ivar P26 Runa P580 1901', 'Runa P26 Ivar P580 1901']);
  expect(
    await linesOf(page, [
      [0, 'P26', 1, 1],
      [1, 'P26', 0, -3],
    ]),
  ).toEqual([]);
});

test('a father has a child, but a child does not say which parent', async () => {
  const page = ['{p Runa} is the daughter of {p Ivar}.'];
  expect(await linesOf(page, [[0, 'P22', 1, 3]])).toEqual(['Ivar P40 Runa', 'Runa P22 Ivar']);
  expect(await linesOf(page, [[1, 'P40', 0, 3]])).toEqual(['Ivar P40 Runa']);
});

test('what follows from a chain of places is marked as inferred, and cites each link', async () => {
  const page = ['{l Lunsby} is in {l Dale}.', 'It rains.', '{l Dale} is in {l Istrel}.'];
  const facts = await factsOf(page, [
    [0, 'P131', 1, 3],
    [2, 'P17', 3, 3],
  ]);
  expect(facts).toHaveLength(3);
  expect(facts.filter(({ inferred }) => inferred)).toMatchObject([
    {
      subject: { label: 'Lunsby' },
      property: 'P17',
      evidence: [{ confidence: 0.907, sentences: ['Lunsby is in Dale.', 'Dale is in Istrel.'] }],
    },
  ]);
});

test('a finer date replaces a year only if it is sure', async () => {
  const page = ['{p Runa} was born in {t 1901}.', '{p Runa} was seen on {t 4 May 1901}.'];
  expect(
    await linesOf(page, [
      [0, 'P569', 1, 4],
      [2, 'P569', 3, 0.5],
    ]),
  ).toEqual(['Runa P569 1901']);
  expect(
    await linesOf(page, [
      [0, 'P569', 1, 4],
      [2, 'P569', 3, 3],
    ]),
  ).toEqual(['Runa P569 1901-05-04']);
});

test('of two dates of birth the surer stays', async () => {
  expect(
    await linesOf(
      ['{p Runa}: {t 1901} or {t 1903}.'],
      [
        [0, 'P569', 1, 1],
        [0, 'P569', 2, 2],
      ],
    ),
  ).toEqual(['Runa P569 1903 P1480 possibly']);
});

test('"after" makes a date the earliest, and is no start time', async () => {
  const page = ['{p Runa} joined {o Halm} after {t 1890}, and died after {t 1901}.'];
  expect(
    await linesOf(page, [
      [0, 'P108', 1, 3, ['P580', 2, 3]],
      [0, 'P570', 3, 3],
    ]),
  ).toEqual(['Runa P108 Halm', 'Runa P570 1901 P1319 1901']);
});

test('two terms are two facts, and an ordinal is a string', async () => {
  const page = ['{p Runa} was the {n third} head of {o Halm} from {t 1901} to {t 1905}, and from {t 1910}.'];
  expect(
    await linesOf(page, [
      [0, 'P108', 2, 3, ['P1545', 1, 2], ['P580', 3, 2], ['P582', 4, 2], ['P580', 5, 2], ['P582', 5, -1]],
    ]),
  ).toEqual(['Runa P108 Halm P1545 3 P580 1901 P582 1905', 'Runa P108 Halm P580 1910']);
});

test("evidence starts with the sentence that says it, and adds a pronoun's name unless that is the page's subject", async () => {
  const page = ['{p Runa Holm} is a poet.', 'It rains.', '{>^0 She} was born in {l Lunsby}.'];
  const [{ evidence }] = await factsOf(page, [[1, 'P19', 2, 3]]);
  expect(evidence).toMatchObject([
    {
      sentences: ['She was born in Lunsby.', 'Runa Holm is a poet.'],
      marks: [
        { sentence: 0, start: 0, end: 3, role: 'subject' },
        { sentence: 0, start: 16, end: 22, role: 'value' },
        { sentence: 1, start: 0, end: 9, role: 'subject' },
      ],
    },
  ]);
  const [onHerPage] = await factsOf(page, [[2, 'P19', 3, 3]], 'Runa Holm');
  expect(onHerPage.evidence[0].sentences).toEqual(['She was born in Lunsby.']);
});

test('a pair that was read across sentences cites only one that mentions both things', async () => {
  const page = [
    '{p Runa Holm} is a poet.',
    'It rains.',
    '{>^1 She} joined {o Halm}.',
    '{>^1 She} wrote.',
    '{o Dale Works} hired next.',
  ];
  const cited = async (subject: number, value: number) =>
    (await factsOf(page, [[subject, 'P108', value, 3]], 'Runa Holm'))[0]!.evidence[0]!.sentences;
  for (const subject of [0, 1, 2, 4]) expect(await cited(subject, 3)).toEqual(['She joined Halm.']);
  expect(await cited(1, 5)).toEqual(['Dale Works hired next.']);
  expect(await cited(4, 5)).toEqual(['Dale Works hired next.', 'She wrote.']);
});
