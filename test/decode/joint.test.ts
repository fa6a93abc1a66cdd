import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseConstraint } from '../../src/decode/constraints/parse.js';
import { UNCALIBRATED } from '../../src/decode/confidence.js';
import { decodePage } from '../../src/decode/decode-page.js';
import { explain } from '../../src/decode/explain.js';
import { READER_WEIGHTS } from '../../src/decode/features.js';
import { EMPTY_KNOWLEDGE_BASE } from '../../src/core/ports/knowledge-base.js';
import { day, ref, year } from '../support/pages.js';
import { decodeReads, documentOf, factsOf, specOf, type Read, type Setting } from '../support/readings.js';

const joint = (weights = {}, margins = UNCALIBRATED): Setting => ({
  method: 'samplerank',
  learned: { weights: { ...READER_WEIGHTS, ...weights }, margins },
});
const JOINT = joint();

test('greedy decoding is held to its first choice, and joint decoding is not', async () => {
  const reads: Read[] = [
    { property: 'P570', value: year(1900), confidence: 0.9 },
    { property: 'P569', value: year(1950), confidence: 0.95 },
  ];
  expect(await factsOf(reads)).toEqual(['1950']);
  expect(await factsOf(reads, joint({ 'triple bias  P570': 2 }))).toEqual(['1900']);
});

const aYear = fc.integer({ min: 1900, max: 1905 }).map(year);
const chance = fc.double({ min: 0.03, max: 0.999, noNaN: true });
const role = fc.tuple(fc.constantFrom('P580', 'P582'), aYear, fc.constantFrom(undefined, 8), chance);
const reads = fc.array(
  fc.oneof(
    fc.record({ property: fc.constantFrom('P569', 'P570'), value: aYear, confidence: chance }),
    fc.record({
      subject: fc.constantFrom(undefined, undefined, ref('Q5')),
      property: fc.constantFrom('P1', 'P1', 'P3'),
      value: fc.constantFrom('Q2', 'Q3', 'Q4').map(ref),
      confidence: chance,
      roles: fc.array(role, { maxLength: 3 }),
    }),
  ),
  { maxLength: 7 },
);

const weight = fc.double({ min: -3, max: 3, noNaN: true });
const anyJoint = fc
  .tuple(
    fc.record({ 'triple bias': weight, 'qualifier bias': weight, 'triple with other property': weight }),
    weight,
  )
  .map(([weights, bias]) => joint(weights, { slope: 1, bias }));

test('whatever is read, decoding repeats itself, and its facts have even odds and break no constraint', async () => {
  const holds = fc.asyncProperty(reads, fc.oneof(fc.constant({}), anyJoint), async (reads, setting) => {
    const decoded = () => decodeReads(reads, { ...setting, seen: { singleValued: true } });
    const { facts } = await decoded();
    expect((await decoded()).facts).toEqual(facts);
    expect(facts.flatMap(({ violations }) => violations)).toEqual([]);
    for (const { evidence } of facts) expect(evidence[0]!.confidence).toBeGreaterThanOrEqual(0.5);
  });
  await fc.assert(holds, { seed: 1, numRuns: 200 });
});

test('learned weights leave alone the properties and the subjects that no round taught', async () => {
  const untaught = async (reads: Read[], setting: Setting) =>
    (await decodeReads(reads, setting)).facts.filter(
      ({ subject, property }) => subject.id !== 'Q1' || property === 'P3',
    );
  const holds = fc.asyncProperty(reads, anyJoint, async (reads, setting) => {
    expect(await untaught(reads, setting)).toEqual(await untaught(reads, {}));
  });
  await fc.assert(holds, { seed: 1, numRuns: 150 });
});

test('a triple that the weights raise brings the qualifiers that no round taught', async () => {
  const reads: Read[] = [{ value: ref('Q2'), confidence: 0.4, roles: [['P580', year(1900)]] }];
  expect(await factsOf(reads, { ...joint({ 'triple bias': 1 }), seen: { roles: [] } })).toEqual(['Q2 1900']);
});

test('each claim has a fate', async () => {
  const reads: Read[] = [
    { value: ref('Q2') },
    { value: ref('Q3'), confidence: 0.8 },
    { value: ref('Q4'), confidence: 0.1 },
    { property: 'P569', value: year(1900) },
    { property: 'P569', value: day(1900, 5, 4), confidence: 0.6 },
  ];
  const { outcomes } = await decodeReads(reads, { seen: { singleValued: true } });
  expect(
    outcomes.sort((a, b) => a.claim.candidate.window - b.claim.candidate.window).map(({ fate }) => fate),
  ).toEqual(['written', 'excluded', 'doubted', 'written', 'merged']);
});

const CHAIN: Read[] = [
  { property: 'P131', value: ref('Q2') },
  { subject: ref('Q2'), property: 'P17', value: ref('Q3') },
];

test('an inferred fact heeds the constraints, and yields to one that was read', async () => {
  const reads = [...CHAIN, { property: 'P17', value: ref('Q4'), confidence: 0.6 }];
  const constraints = [parseConstraint('{"property": "P17", "type": "single-value"}')];
  expect(await factsOf(reads)).toEqual(['Q2', 'Q3', 'Q3', 'Q4']);
  expect(await factsOf(reads, { constraints })).toEqual(['Q2', 'Q3', 'Q4']);
});

test('the explanation of an inferred fact shows its premises', async () => {
  const decoded = await decodeReads(CHAIN);
  expect(explain(decoded, decoded.document).filter(({ premises }) => premises)).toMatchObject([
    {
      ...{ subject: { id: 'Q1' }, property: 'P17', accepted: true, confidence: 0.81, readings: [] },
      premises: [
        { subject: { id: 'Q1' }, property: 'P131', sentences: ['Sentence 0.'] },
        { subject: { id: 'Q2' }, property: 'P17', sentences: ['Sentence 1.'] },
      ],
    },
  ]);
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
  expect(explain(decoded, decoded.document)).toMatchObject([
    {
      ...{ id: decoded.facts[0]!.id, accepted: true, score: 0.9 },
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
  expect(await factsOf([{ value: ref('Q2'), roles }])).toEqual(['Q2 1930', 'Q2 1921 1925']);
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
  expect(await factsOf([{ value: ref('Q2'), roles }], joint({ 'qualifier bias': 2.5 }))).toEqual([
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
  expect(await factsOf([{ value: ref('Q2'), roles }], JOINT)).toEqual(['Q2 1997', 'Q2 2001 2005']);
});

test('where the weights move one side of a statement, the other side follows', async () => {
  const sides = async (confidence: number, bias: number) => {
    const spec = specOf({ ...joint({ 'triple bias': bias }), seen: { inverse: 'P3' } });
    spec.properties.find(({ id }) => id === 'P3')!.inverse = 'P1';
    const document = documentOf([
      { value: ref('Q2'), confidence },
      { subject: ref('Q2'), property: 'P3', value: ref('Q1'), confidence },
    ]);
    const { facts } = await decodePage(document, spec, EMPTY_KNOWLEDGE_BASE);
    return facts.map(({ property, evidence }) => `${property} ${evidence[0]!.confidence}`).sort();
  };
  expect(await sides(0.7, 0)).toEqual(['P1 0.7', 'P3 0.7']);
  expect(await sides(0.7, -2)).toEqual([]);
  expect(await sides(0.2, Math.log(16))).toEqual(['P1 0.8', 'P3 0.8']);
});
