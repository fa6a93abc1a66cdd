import { expect, test } from 'vitest';
import type { ModelSpec } from '../../schemas/model.js';
import type { Document } from '../../src/core/document.js';
import { range } from '../../src/core/lists.js';
import { EMPTY_KNOWLEDGE_BASE } from '../../src/core/ports/knowledge-base.js';
import { Random } from '../../src/core/random.js';
import { decodePage, pageClaims } from '../../src/decode/decode-page.js';
import { hypothesesOf, type Hypothesis } from '../../src/decode/hypotheses.js';
import { DecoderTraining, type DecoderExample } from '../../src/decode/learn.js';
import { ref } from '../support/pages.js';
import { decodeReads, documentOf, factsOf, specOf, type Read } from '../support/readings.js';

type Truth = (one: Hypothesis) => boolean;

function exampleIn(document: Document, spec: ModelSpec, isTrue?: Truth): DecoderExample {
  const { subject, atoms } = hypothesesOf(pageClaims(document, spec), document.prose)[0]!;
  const labelOf = (one: Hypothesis) =>
    isTrue && ({ target: isTrue(one) ? 1 : 0, weight: 1, isExact: false } as const);
  return { subject, atoms: atoms.map((one) => Object.assign(one, { label: labelOf(one) })) };
}

const exampleOf = (reads: Read[], isTrue?: Truth) => exampleIn(documentOf(reads), specOf(), isTrue);

function learnedFrom(examples: DecoderExample[], spec: ModelSpec) {
  const training = new DecoderTraining(spec);
  for (const example of examples) training.add([example], 'training');
  return training.learn(undefined, new Random(0))!;
}

/** Each of its sentences has these words before its mentions. */
function worded(reads: Read[], openings: string[]): Document {
  const document = documentOf(reads);
  openings.forEach((opening, n) => {
    document.prose.sentences[n]!.text = `${opening} ${'x'.repeat(20)}`;
    for (const mention of document.mentions.filter(({ sentence }) => sentence === n))
      Object.assign(mention, { start: opening.length + 1, end: opening.length + 21 });
  });
  return document;
}

const decoded = async (document: Document, spec: ModelSpec, learned) =>
  (
    await decodePage(
      document,
      { ...spec, decoder: { method: 'samplerank', constraints: [], learned } },
      EMPTY_KNOWLEDGE_BASE,
    )
  ).facts;

test('it learns which wording misleads the reader, and keeps none of the words', async () => {
  const reads = ['Q2', 'Q3'].map((id) => ({ value: ref(id), confidence: 0.7 }));
  const page = (n: number) =>
    worded(reads, ['She studied at', 'She lectured at'][n % 2 ? 'toReversed' : 'slice']());
  const stated = (n: number) => (n % 2 ? 'Q3' : 'Q2');
  const examples = range(40).map((n) => exampleIn(page(n), specOf(), ({ value }) => value.id === stated(n)));
  const learned = learnedFrom(examples, specOf());
  for (const n of [0, 1])
    expect((await decoded(page(n), specOf(), learned)).map(({ value }) => value.id)).toEqual([stated(n)]);
  expect(JSON.stringify(learned)).not.toMatch(/studied|lectured/);
});

test('it does not learn that a new property holds only of things that the knowledge base has', async () => {
  const reads = (id: string): Read[] => [{ value: ref(id), confidence: 0.8 }];
  const examples = range(60).map((n) =>
    exampleOf(reads(n % 3 ? `Q${100 + n}` : `local:${n}`), () => n % 3 > 0),
  );
  const learned = learnedFrom(examples, specOf());
  expect(await factsOf(reads('local:new'), { method: 'samplerank', learned })).toEqual(['local:new']);
});

test('it finds a person who qualifies a fact from far away, and cites the sentence that says so', async () => {
  const spec = specOf();
  spec.roles.find(({ id }) => id === 'P2')!.value = ['person'];
  const page = (n: number) => {
    const others = ['Q7', 'Q8', 'Q7', 'Q8'].map((id) => ({
      property: 'P3',
      value: ref(id),
      confidence: 0.01,
    }));
    const said = ['She unseated', 'She praised'][n % 2 ? 'toReversed' : 'slice']();
    const document = worded([{ value: ref('Q2') }, ...others], ['She chairs', 'She met', 'She met', ...said]);
    for (const mention of document.mentions.filter(({ sentence }) => sentence > 0))
      Object.assign(mention, { kind: 'person', kinds: { person: 1 } });
    return document;
  };
  const unseated = (n: number) => (n % 2 ? 'Q8' : 'Q7');
  const examples = range(60).map((n) =>
    exampleIn(page(n), spec, ({ owner, value }) => !owner || value.id === unseated(n)),
  );
  const learned = learnedFrom(examples, spec);
  expect(await decoded(page(0), spec, undefined)).toMatchObject([{ qualifiers: [] }]);
  for (const n of [0, 1])
    expect(await decoded(page(n), spec, learned)).toMatchObject([
      {
        qualifiers: [{ property: 'P2', value: { id: unseated(n) } }],
        evidence: [
          { sentences: [expect.stringMatching(/^She chairs/), expect.stringMatching(/^She unseated/)] },
        ],
      },
    ]);
});

test('from labels it learns that a value which fits another property better is wrong', async () => {
  const page = (confidence: number): Read[] => [
    { property: 'P2', value: ref('Q2'), confidence: 0.95 },
    { value: ref('Q2'), confidence },
    { value: ref('Q3'), confidence },
  ];
  const examples = range(40).map((i) =>
    exampleOf(page(0.6 + i / 200), ({ property, value }) => property !== 'P1' || value.id !== 'Q2'),
  );
  const learned = learnedFrom(examples, specOf());
  expect(learnedFrom(examples, specOf())).toEqual(learned);
  expect(await factsOf(page(0.7))).toEqual(['Q2', 'Q2', 'Q3']);
  expect(await factsOf(page(0.7), { method: 'samplerank', learned })).toEqual(['Q2', 'Q3']);
});

test.each<[string, Read]>([
  ['a region that a surer place lies in', { subject: ref('Q2'), property: 'P131', value: ref('Q3') }],
  ["a value that is another subject's", { subject: ref('Q5'), value: ref('Q3') }],
])("from labels it learns to refuse %s, which only another subject's claim shows", async (_, telling) => {
  const page = (confidence: number, isTold: boolean): Read[] => [
    { value: ref('Q2'), confidence: 0.95 },
    { value: ref('Q3'), confidence },
    ...(isTold ? [telling] : []),
  ];
  const examples = range(80).map((i) =>
    exampleOf(page(0.6 + i / 400, i % 2 === 0), ({ value }) => i % 2 === 1 || value.id !== 'Q3'),
  );
  const learned = learnedFrom(examples, specOf());
  const own = async (isTold: boolean) =>
    (await decodeReads(page(0.7, isTold), { method: 'samplerank', learned })).facts
      .flatMap(({ subject, value }) => (subject.id === 'Q1' ? [value.id] : []))
      .sort();
  expect([await own(true), await own(false)]).toEqual([['Q2'], ['Q2', 'Q3']]);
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
      exampleOf([rivals[0]!], () => true),
      ...range(unlabelled).map(() => exampleOf(rivals)),
    ];
    const learned = learnedFrom(examples, specOf({ constraints }));
    return factsOf(rivals, { method: 'samplerank', learned, constraints });
  };
  expect([await after(0), await after(200)]).toEqual([['Q2 single-value:P1', 'Q3 single-value:P1'], ['Q2']]);
});
