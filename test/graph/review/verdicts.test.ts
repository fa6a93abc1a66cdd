import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { openEmbeddedGraph } from '../../../connectors/embedded/graph.js';
import { openSqliteLog } from '../../../connectors/embedded/sqlite-log.js';
import { Targets } from '../../../src/train/targets.js';
import { groupsOf } from '../../../src/graph/page-steps.js';
import { review } from '../../../src/graph/review/judge.js';
import { applyLateVerdicts } from '../../../src/graph/review/review.js';
import { reviewedFacts } from '../../../src/graph/review/reviewed-facts.js';
import { Verdicts } from '../../../src/graph/review/verdicts.js';
import { entity, exported, fact, said, writePage, year } from '../../connectors/graph/writes.js';
import { item, knowledgeBase } from '../../support/pages.js';
import { specOf } from '../../support/readings.js';
import { scratchFolder } from '../../support/scratch.js';
import { readToy } from '../../support/toy-pages.js';

const [STUDIED, PASSED] = ['She studied at Dale until 1903.', 'She passed Fen.'];
const ITEMS = [item('Q1', 'Runa'), item('Q2', 'Dale'), item('Q3', 'Fen')];
const pageOf = (text: string) => readToy({ title: 'Runa', text }, ITEMS);
const documentOf = async (text: string) => (await pageOf(text)).document;
const claim = (id: string, text: string, qualifiers = {}) =>
  fact(entity(id), { property: 'P1', qualifiers, evidence: [said(text)] });
const [dated, bare, wrong] = [
  claim('Q2', STUDIED, { P582: year(1903) }),
  claim('Q2', STUDIED),
  claim('Q3', PASSED),
];

async function reviewed() {
  const [log, graph] = [
    openSqliteLog(join(scratchFolder(), 'log')),
    await openEmbeddedGraph(scratchFolder()),
  ];
  onTestFinished(async () => void (await Promise.all([log.close(), graph.close()])));
  const [ports, page] = [{ log, graph, verdicts: new Verdicts(log) }, await pageOf(`${STUDIED} ${PASSED}`)];
  await writePage(graph, { ...page, facts: [dated, bare, wrong] });
  await review(ports, [dated.id], 'accepted');
  await review(ports, [wrong.id], 'rejected');
  await ports.verdicts.catchUp();
  return { ...ports, page };
}

test('a fact inherits from an accepted one that says more, and from a rejected one that says less', async () => {
  const ports = await reviewed();
  const others = [bare, claim('Q2', '', { P582: year(1904) }), claim('Q3', '', { P580: year(1900) })];
  expect(others.map((one) => ports.verdicts.of(one))).toEqual(['accepted', undefined, 'rejected']);
  expect((await exported(ports.graph, { rejected: true })).map(({ verdict }) => verdict).sort()).toEqual([
    'accepted',
    'accepted',
    'rejected',
  ]);
  await review(ports, [dated.id], null);
  expect((await exported(ports.graph, { rejected: true })).flatMap(({ verdict }) => verdict ?? [])).toEqual([
    'rejected',
  ]);
});

test('a verdict that came while a page was being read reaches the facts that it brought', async () => {
  const ports = await reviewed();
  const heir = claim('Q3', PASSED, { P580: year(1900) });
  const page = { ...ports.page, version: { ...ports.page.version, epoch: 1 }, facts: [heir] };
  const verdicts = async () =>
    (await exported(ports.graph, { rejected: true })).map(({ verdict }) => verdict);
  await writePage(ports.graph, page);
  expect(await verdicts()).toEqual([undefined]);
  await applyLateVerdicts(ports, page.facts);
  expect(await verdicts()).toEqual(['rejected']);
});

test('an accepted fact outlasts a model that misses it, but not its sentence', async () => {
  const ports = await reviewed();
  expect(await reviewedFacts(ports, ports.page.document, [])).toMatchObject([
    { id: dated.id, verdict: 'accepted', evidence: [said(STUDIED)] },
  ]);
  expect(await reviewedFacts(ports, await documentOf(PASSED), [wrong])).toMatchObject([
    { ...wrong, verdict: 'rejected' },
  ]);
});

test('the spans of such a fact follow its sentence through an edit', async () => {
  const ports = await reviewed();
  const mark = { sentence: 0, start: 15, end: 19, role: 'value' };
  await writePage(ports.graph, {
    ...ports.page,
    facts: [{ ...dated, evidence: [{ ...said(STUDIED), marks: [mark] }] }],
  });
  const text = `${PASSED}\n\n${STUDIED}`;
  const { document } = await readToy({ title: 'Runa', subject: 'Q1', format: 'text', text }, ITEMS);
  const [{ evidence }] = await reviewedFacts(ports, document, []);
  const start = text.indexOf('Dale');
  expect(evidence[0].marks).toEqual([{ ...mark, given: { start, end: start + 4 } }]);
});

test.each([
  ['', (message) => message, 0.5],
  [' of format 1', (message) => ({ ...message, evidence: undefined, propertyNames: undefined }), 1],
])(
  'a verdict%s brings an accepted fact back in a new graph, while its sentence stands',
  async (_, stored, confidence) => {
    const { log, page } = await reviewed();
    const [copy, graph] = [
      openSqliteLog(join(scratchFolder(), 'log')),
      await openEmbeddedGraph(scratchFolder()),
    ];
    onTestFinished(async () => void (await Promise.all([copy.close(), graph.close()])));
    for await (const { key, value } of log.read('verdicts'))
      await copy.append('verdicts', [
        { key, value: Buffer.from(JSON.stringify(stored(JSON.parse(String(value))))) },
      ]);
    const ports = { log: copy, graph, verdicts: new Verdicts(copy) };
    await ports.verdicts.catchUp();
    expect(await reviewedFacts(ports, page.document, [])).toMatchObject([
      {
        id: dated.id,
        subject: { id: 'Q1', label: 'Runa' },
        value: { id: 'Q2', label: 'Dale' },
        qualifiers: [{ property: 'P582', value: year(1903) }],
        wikidata: 'missing',
        verdict: 'accepted',
        evidence: [said(STUDIED, confidence)],
      },
    ]);
    expect(await reviewedFacts(ports, await documentOf('She left Dale in 1903.'), [])).toEqual([]);
  },
);

test('an edit that mends a link ends an accepted fact, and one that rewrites a rejected sentence ends its negative', async () => {
  const ports = await reviewed();
  const edited = await documentOf('She studied at [[Fen|Dale]] until 1903. She studied at Fen.');
  expect(await reviewedFacts(ports, edited, [])).toEqual([]);
  expect(await groupsOf(edited, knowledgeBase(ITEMS), ports.verdicts)).not.toHaveProperty('rejected');
});

test.each([
  ['where its value is the subject that the sentence leaves unsaid', 'The coach of [[Dale]] left.', 1],
  ['but not once its subject is another', 'The coach of [[Fen|Dale]] left.', 0],
])("an accepted fact of another thing than the page's subject stands %s", async (_, text, count) => {
  const ports = await reviewed();
  const coached = fact(entity('Q1'), { subject: entity('Q2'), evidence: [said('The coach of Dale left.')] });
  await writePage(ports.graph, {
    ...ports.page,
    version: { ...ports.page.version, epoch: 1 },
    facts: [coached],
  });
  await review(ports, [coached.id], 'accepted');
  await ports.verdicts.catchUp();
  expect(await reviewedFacts(ports, await documentOf(text), [])).toHaveLength(count);
});

test('verdicts become a reviewed label and a negative', async () => {
  const { page, verdicts } = await reviewed();
  const groups = (await groupsOf(page.document, knowledgeBase(ITEMS), verdicts))!;
  const targetOf = (id: string) => {
    const value = groups.things.findIndex(({ value }) => value.id === id);
    return new Targets([groups]).relation(
      groups,
      { subject: groups.subject, value },
      specOf().properties[0]!,
    );
  };
  expect(['Q2', 'Q3'].map(targetOf)).toEqual([
    { target: 1, weight: 4 },
    { target: 0, weight: 4 },
  ]);
  expect(groups.labels).toMatchObject([{ reviewed: true, qualifiers: [{ role: 'P582' }] }]);
});

test('one unknown id changes nothing, and the topic holds no name', async () => {
  const ports = await reviewed();
  await expect(review(ports, [wrong.id, 'nope'], 'accepted')).rejects.toThrow('There is no fact nope');
  const records = [];
  for await (const { value } of ports.log.read('verdicts')) records.push(String(value));
  expect(records).toHaveLength(2);
  expect(records.join()).not.toMatch(/label of Q|Dale|Q2|1903-/);
});
