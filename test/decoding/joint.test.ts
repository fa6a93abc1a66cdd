import fc from 'fast-check';
import { expect, test } from 'vitest';
import { UNCALIBRATED } from '../../src/decoding/confidence.js';
import { explain } from '../../src/decoding/explain.js';
import { EXTRACTOR_WEIGHTS } from '../../src/decoding/features.js';
import { learnDecoder, type DecoderExample } from '../../src/decoding/learn.js';
import { nameFacts } from '../../src/facts/name-facts.js';
import { range } from '../../src/lists.js';
import { EMPTY_KNOWLEDGE_BASE } from '../../src/ports/knowledge-base.js';
import { ref, year } from '../support/pages.js';
import { decodeReads, factsOf, readPage, specOf, type Read, type Setting } from '../support/readings.js';

const calibration = { margins: UNCALIBRATED, scores: UNCALIBRATED };
const JOINT: Setting = { method: 'samplerank', learned: { weights: EXTRACTOR_WEIGHTS, ...calibration } };

test('greedy decoding is held to its first choice, and joint decoding is not', async () => {
  const reads: Read[] = [
    { property: 'P570', value: year(1900), confidence: 0.9 },
    { property: 'P569', value: year(1950), confidence: 0.95 },
  ];
  const weights = { ...EXTRACTOR_WEIGHTS, 'triple bias  P570': 2 };
  expect(await factsOf(reads)).toEqual(['1950']);
  expect(await factsOf(reads, { ...JOINT, learned: { weights, ...calibration } })).toEqual(['1900']);
});

const aYear = fc.integer({ min: 1900, max: 1905 }).map(year);
const chance = fc.double({ min: 0.03, max: 0.999, noNaN: true });
const role = fc.tuple(fc.constantFrom('P580', 'P582'), aYear, fc.constantFrom(undefined, 8), chance);
const reads = fc.array(
  fc.oneof(
    fc.record({ property: fc.constantFrom('P569', 'P570'), value: aYear, confidence: chance }),
    fc.record({
      value: fc.constantFrom('Q2', 'Q3', 'Q4').map(ref),
      confidence: chance,
      roles: fc.array(role, { maxLength: 3 }),
    }),
  ),
  { maxLength: 7 },
);

test('whatever is read, decoding repeats itself, and its facts break no constraint', async () => {
  const holds = fc.asyncProperty(reads, fc.constantFrom<Setting>({}, JOINT), async (reads, setting) => {
    const decoded = () => decodeReads(reads, { ...setting, seen: { singleValued: true } });
    const { findings } = await decoded();
    expect((await decoded()).findings).toEqual(findings);
    expect(findings.flatMap(({ violations }) => violations)).toEqual([]);
    for (const { evidence } of findings) expect(evidence[0]!.confidence).toBeGreaterThan(0.4999);
  });
  await fc.assert(holds, { seed: 1, numRuns: 300 });
});

const subject = { id: 'Q1', types: [] };

test('from labels it learns that a value which fits another property better is wrong', async () => {
  const page = (confidence: number): Read[] => [
    { property: 'P2', value: ref('Q2'), confidence: 0.95 },
    { value: ref('Q2'), confidence },
    { value: ref('Q3'), confidence },
  ];
  const examples = range(40).map((i): DecoderExample => {
    const { hypotheses } = readPage(page(0.6 + i / 200));
    const targets = hypotheses.map(
      ({ property, referent }) =>
        ({ target: property === 'P1' && referent === 1 ? 0 : 1, weight: 1 }) as const,
    );
    return { subject, hypotheses, targets };
  });
  const learned = await learnDecoder(examples, specOf(), EMPTY_KNOWLEDGE_BASE, 0);
  expect(await learnDecoder(examples, specOf(), EMPTY_KNOWLEDGE_BASE, 0)).toEqual(learned);
  expect(await factsOf(page(0.7))).toEqual(['Q2', 'Q2', 'Q3']);
  expect(await factsOf(page(0.7), { method: 'samplerank', learned })).toEqual(['Q2', 'Q3']);
});

test('from pages with no label it learns to keep a constraint that is too weak to hold by itself', async () => {
  const rivals: Read[] = [
    { value: ref('Q2'), confidence: 0.95 },
    { value: ref('Q3'), confidence: 0.8 },
  ];
  const constraints = [
    { type: 'single-value' as const, property: 'P1', separators: [], strength: 1, source: 'user' as const },
  ];
  const after = async (unlabelled: number) => {
    const examples: DecoderExample[] = [
      { subject, hypotheses: readPage([rivals[0]!]).hypotheses, targets: [{ target: 1, weight: 1 }] },
      ...range(unlabelled).map(() => ({ subject, hypotheses: readPage(rivals).hypotheses })),
    ];
    const learned = await learnDecoder(examples, specOf({ constraints }), EMPTY_KNOWLEDGE_BASE, 0);
    return factsOf(rivals, { method: 'samplerank', learned, constraints });
  };
  expect([await after(0), await after(200)]).toEqual([['Q2 single-value:P1', 'Q3 single-value:P1'], ['Q2']]);
});

test('an explanation gives each fact and near miss its sentences, its scores and the constraints that acted', async () => {
  const decoded = await decodeReads(
    [
      {
        value: ref('Q2'),
        roles: [
          ['P580', year(2001), 8],
          ['P582', year(1997), 9, 0.7],
        ],
      },
      { value: ref('Q3'), confidence: 0.8 },
      { property: 'P2', value: ref('Q4'), confidence: 0.3 },
      { property: 'P2', value: ref('Q5'), confidence: 0.1 },
    ],
    { seen: { singleValued: true } },
  );
  const single = { name: 'single-value:P1', source: 'seen' };
  expect(explain(decoded)).toMatchObject([
    {
      ...{ id: nameFacts(decoded.findings, decoded)[0]!.id, accepted: true, score: 0.9 },
      constraints: [{ ...single, effect: 'excludes-rival', rival: { value: ref('Q3') } }],
      readings: [{ score: 0.9, sentences: ['Sentence 0.', 'Sentence 8.', 'Sentence 9.'] }],
      qualifiers: [
        { property: 'P580', accepted: true },
        {
          property: 'P582',
          accepted: false,
          score: 0.7,
          constraints: [{ name: 'start-before-end:P580', effect: 'excludes' }],
        },
      ],
    },
    { id: undefined, value: ref('Q3'), accepted: false, constraints: [{ ...single, effect: 'excludes' }] },
    { value: ref('Q4'), accepted: false, score: 0.3, constraints: [] },
  ]);
});

test('an end goes with the start that it follows', async () => {
  const roles: Read['roles'] = [
    ['P580', year(1930)],
    ['P580', year(1921), 8],
    ['P582', year(1925), 8],
  ];
  const { findings } = await decodeReads([{ value: ref('Q2'), roles }]);
  expect(findings.map(({ qualifiers }) => qualifiers.map(({ value }) => value))).toEqual([
    [year(1930)],
    [year(1921), year(1925)],
  ]);
});

test('a qualifier that is refused separates no values', async () => {
  const constraints = [
    { type: 'single-value', property: 'P1', separators: ['P580'], source: 'user', strength: 100 },
  ];
  const reads: Read[] = [
    { value: ref('Q2'), roles: [['P580', year(1890), 0, 0.6]] },
    { value: ref('Q3'), confidence: 0.8 },
    { property: 'P569', value: year(1900) },
  ];
  expect(await factsOf(reads, { constraints })).toEqual(['Q2', '1900']);
});

test('a doubtful start that is accepted lets its end stand before a second term', async () => {
  const roles: Read['roles'] = [
    ['P580', year(1993), 0, 0.45],
    ['P582', year(1997), 0, 0.9],
    ['P580', year(2001), 0, 0.95],
  ];
  const learned = { weights: { ...EXTRACTOR_WEIGHTS, 'qualifier bias': 0.5 }, ...calibration };
  expect(await factsOf([{ value: ref('Q2'), roles }], { ...JOINT, learned })).toEqual([
    'Q2 1993 1997',
    'Q2 2001',
  ]);
});

test('a start that has an end of its own may follow the end of an earlier term', async () => {
  const roles: Read['roles'] = [
    ['P582', year(1997)],
    ['P580', year(2001)],
    ['P582', year(2005)],
  ];
  expect(await factsOf([{ value: ref('Q2'), roles }], JOINT)).toEqual(['Q2 1997', 'Q2 2005 2001']);
});
