import { renameSync } from 'node:fs';
import { join } from 'node:path';
import { lastValueFrom } from 'rxjs';
import { expect, test, vi } from 'vitest';
import { unpack } from '../../../schemas/codec.js';
import { GroupsMessage } from '../../../schemas/groups.js';
import { addToFileOrPage } from '../../../src/app/reviewing.js';
import { webApp } from '../../../src/app/web/app.js';
import { SILENT } from '../../../src/core/ports/logger.js';
import { describeFact } from '../../../src/graph/browse/shown-facts.js';
import { purge } from '../../../src/graph/erasure/purge.js';
import { parsePage, readPage } from '../../../src/graph/page-steps.js';
import { pairStores } from '../../../src/graph/pairing.js';
import { joinEntities } from '../../../src/graph/review/join-entities.js';
import { review, undo } from '../../../src/graph/review/judge.js';
import { addFact, correctFact } from '../../../src/graph/review/mend.js';
import { carryReviews } from '../../../src/graph/review/restate.js';
import { Verdicts } from '../../../src/graph/review/verdicts.js';
import { parseRevision } from '../../../src/parse/revision.js';
import { refresh } from '../../../topologies/refresh.js';
import { relabel } from '../../../topologies/relabel.js';
import { exported } from '../../connectors/graph/writes.js';
import { collect, texts } from '../../connectors/log.contract.js';
import { SPEC } from '../../support/documents.js';
import { modelFiles } from '../../support/models.js';
import { item, knowledgeBase } from '../../support/pages.js';
import { line, openPipeline } from '../../support/pipeline.js';
import { scratchFile, scratchFolder } from '../../support/scratch.js';
import { readTitleOnly } from '../../support/title-reader.js';
import { toyReader } from '../../support/toy-encoder.js';

// The toy model reads "in Fen" as a birthplace, finds no other fact, and takes no lower-case word for a name.
const [BORN, JOINED] = ['Runa Holm grew up in Fen, far from Dale.', 'She joined the mill on 4 March 1990.'];
const MISREAD = 'Runa Holm, P19: Fen';
const MILL = 'Runa Holm, P108: mill (P580: 1990-03-04)';
const JOB = {
  ...{ page: 'w:1', sentence: 'JOINED  the mill', subject: 'runa holm', property: 'p108', value: 'mill' },
  qualifiers: [{ property: 'P580', value: '1990-03-04' }],
};
const ANNA = { reviewer: 'Anna' };

const page = (text: string, day = 1, fields = {}) =>
  line(text, { format: 'text', timestamp: `2024-01-0${day}`, ...fields });
const model = () => {
  const files = modelFiles();
  return { ...files, spec: { ...files.spec, properties: SPEC.properties, roles: SPEC.roles } };
};

async function open(log?) {
  const pipeline = await openPipeline(log);
  const ports = Object.assign(pipeline.ports, { reader: toyReader(), sink: vi.fn() });
  if (!log) await ports.models.adopt(model());
  // The reviewer's process has verdicts of its own, and no sink.
  const reviewer = { ...ports, sink: undefined, verdicts: new Verdicts(ports.log) };
  const desk = { ...reviewer, reading: async () => reviewer };
  const facts = () => exported(ports.graph);
  const drain = (topology) =>
    lastValueFrom(
      topology(ports, () => true),
      { defaultValue: undefined },
    );
  return { ...pipeline, desk, facts, drain, told: async () => (await facts()).map(describeFact).sort() };
}

async function opened(text = `${BORN} ${JOINED}`) {
  const world = await open();
  await world.run(page(text));
  return world;
}

async function lastGroups({ raw }) {
  const { groups } = unpack(GroupsMessage, (await collect(raw.scan('groups'))).at(-1).value);
  const told = ({ subject, property, value }) =>
    [groups.things[subject].value.label, property, groups.things[value].value.label].join(' ');
  return {
    labels: groups.labels.map((one) => ({ ...one, told: told(one) })),
    rejected: groups.rejected?.map(told),
  };
}

test('an added fact is in the graph at once with its sentences, reaches the sink, teaches, and can be undone', async () => {
  const world = await opened();
  const { facts } = await addFact(world.desk, JOB, ANNA);
  expect(facts).toMatchObject([{ verdict: 'accepted', confidence: 1, standing: { by: 'Anna' } }]);
  const [{ sentences, spans }] = facts[0].evidence;
  expect(sentences).toEqual([JOINED, BORN]);
  expect(spans.map(({ role, start, end }) => `${role}=${`${BORN} ${JOINED}`.slice(start, end)}`)).toEqual([
    'subject=Runa Holm',
    'value=mill',
    'P580=4 March 1990',
  ]);
  expect(await world.told()).toEqual([MILL, MISREAD]);
  expect(texts(await collect(world.raw.scan('verdicts'))).join()).not.toMatch(/mill|Runa|March/i);

  await world.drain(relabel);
  expect(world.ports.sink.mock.lastCall[0][0].facts.map(describeFact)).toContain(MILL);
  expect((await lastGroups(world)).labels).toMatchObject([
    { told: 'Runa Holm P108 mill', reviewed: true, mains: [1], qualifiers: [{ role: 'P580' }] },
  ]);

  await undo(world.desk, 'Anna');
  expect(await world.told()).toEqual([MISREAD]);
  await world.drain(relabel);
  expect((await lastGroups(world)).labels).toEqual([]);
});

test('it outlasts other verdicts, edits elsewhere, a model that sees nothing and a new graph, but not its sentence', async () => {
  const world = await opened();
  const [{ id }] = (await addFact(world.desk, JOB, ANNA)).facts;
  for (const verdict of ['rejected', 'accepted']) await review(world.desk, [id], verdict, { reviewer: 'Bo' });

  world.ports.reader = { read: readTitleOnly };
  await world.ports.models.adopt(model());
  await world.drain(refresh);
  expect(await world.facts()).toMatchObject([{ id, verdict: 'accepted' }]);

  world.ports.reader = toyReader();
  await world.run(page(`It rained.\n\nRuna Holm was tall. ${JOINED}`, 2));
  expect(await world.facts()).toMatchObject([
    { id, evidence: [{ sentences: [JOINED, 'Runa Holm was tall.'] }] },
  ]);

  await world.raw.rewind('revisions', 'build');
  const rebuilt = await open(world.raw);
  await rebuilt.runFiles();
  expect(await rebuilt.facts()).toMatchObject([{ id, verdict: 'accepted' }]);

  await rebuilt.run(page('Runa Holm was tall. She left the mill on 4 March 1990.', 3));
  expect(await rebuilt.told()).toEqual([]);
});

test('it follows its words to the item that a knowledge base gives them, and still teaches', async () => {
  const world = await opened();
  await addFact(world.desk, JOB);
  world.ports.kb = knowledgeBase([item('Q1', 'Runa Holm')]);
  await world.run(page(`${BORN} ${JOINED}`, 2));
  expect((await world.facts()).find(({ property }) => property === 'P108')).toMatchObject({
    subject: { id: 'Q1' },
    verdict: 'accepted',
  });
  expect((await lastGroups(world)).labels).toMatchObject([{ told: 'Runa Holm P108 mill', reviewed: true }]);
});

test('it outlasts an edit that rewrites the sentence of its name and gives that name another id', async () => {
  const world = await opened();
  await addFact(world.desk, JOB);
  world.ports.kb = knowledgeBase([item('Q1', 'Runa Holm')]);
  await world.run(page(`Runa Holm was tall. ${JOINED}`, 2));
  expect(await world.facts()).toMatchObject([{ subject: { id: 'Q1' }, verdict: 'accepted' }]);
});

test('one that was corrected stays rejected under another id, and its correction can still be taken away', async () => {
  const world = await opened(`${BORN} ${JOINED} She joined Halm in 1991.`);
  const [{ id }] = (await addFact(world.desk, JOB)).facts;
  await correctFact(world.desk, id, { value: 'Halm' });
  const before = await world.told();
  expect(before).not.toContain(MILL);
  for (const join of ['apart', null, 'apart']) {
    await joinEntities(world.desk, { one: 'Runa Holm', other: { page: 'w:1' } }, join, 'Anna');
    expect(await world.told()).toEqual(before);
  }
  await review(world.desk, [(await world.facts()).find(({ verdict }) => verdict === 'accepted').id], null);
  expect(await world.told()).toEqual([MISREAD]);
});

test('a builder that was reading the page meanwhile does not write it away', async () => {
  const world = await opened();
  world.ports.sink.mockImplementationOnce(() => addFact(world.desk, JOB));
  await world.run(page(`${BORN} ${JOINED} It rained.`, 2));
  expect(await world.told()).toEqual([MILL, MISREAD]);
});

test.each([
  ['a purge', (world) => purge(world.ports, 'w:1')],
  ['a suppression', (world) => world.run(page('', 2, { kind: 'suppress' }))],
])('%s erases it and its words, and its verdict does not bring it back', async (_, erase) => {
  const world = await opened();
  await addFact(world.desk, JOB);
  await erase(world);
  await world.drain(relabel);
  for (const label of ['Fact', 'Entity', 'Evidence'])
    expect(await world.ports.graph.query(`MATCH (n:${label}) RETURN n.id AS id`)).toEqual([]);
});

test('a correction rejects one value and adds another, teaches both, and is undone whole', async () => {
  const world = await opened();
  const [{ id }] = await world.facts();
  const { facts } = await correctFact(world.desk, id, { value: 'Dale' }, ANNA);
  expect(facts.map((fact) => `${describeFact(fact)} ${fact.verdict}`).sort()).toEqual([
    'Runa Holm, P19: Dale accepted',
    `${MISREAD} rejected`,
  ]);
  await world.drain(relabel);
  expect(await lastGroups(world)).toMatchObject({
    labels: [{ told: 'Runa Holm P19 Dale', reviewed: true }],
    rejected: ['Runa Holm P19 Fen'],
  });
  await undo(world.desk, 'Anna');
  expect(await world.facts()).toMatchObject([{ id }]);
  expect((await world.facts())[0].verdict).toBeUndefined();
});

test('a correction keeps the qualifiers, or replaces or removes those that it names', async () => {
  const world = await opened(`${BORN} ${JOINED} She joined Halm in 1991.`);
  let [{ id }] = (await addFact(world.desk, JOB)).facts;
  for (const [correction, wanted] of [
    [{ qualifiers: [{ property: 'P580', value: '1991' }] }, 'mill (P580: 1991)'],
    [{ value: 'Halm' }, 'Halm (P580: 1991)'],
    [{ qualifiers: [{ property: 'P580', value: '' }] }, 'Halm'],
  ]) {
    id = (await correctFact(world.desk, id, correction)).facts.find(
      ({ verdict }) => verdict === 'accepted',
    ).id;
    expect(await world.told()).toEqual([`Runa Holm, P108: ${wanted}`, MISREAD]);
  }
  await review(world.desk, [id], null);
  expect(await world.told()).toEqual([MISREAD]);
});

test('what the page does not have is refused by name, and changes nothing', async () => {
  const world = await opened(`${BORN} ${JOINED} The mill closed.`);
  for (const [change, message] of [
    [{ page: 'w:2' }, 'The graph has no page "w:2"'],
    [{ sentence: 'She owned the mill.' }, 'No sentence of the page has "She owned the mill."'],
    [{ sentence: 'mill' }, '2 sentences of the page have "mill"'],
    [{ property: 'boss' }, 'There is no property "boss"'],
    [{ value: 'mil' }, 'The page has no name "mil" for the value'],
    [{ value: '1990' }, 'The page has no name "1990" for the value'],
    [{ property: 'P569' }, 'The page has no date "mill" for the value'],
    [{ value: 'Runa Holm' }, 'are one thing'],
    [{ sentence: 'closed', value: 'Dale' }, 'mentions neither'],
    [{ value: ' ' }, 'value: must not be empty'],
  ])
    await expect(addFact(world.desk, { ...JOB, ...change })).rejects.toThrow(message);
  const [{ id }] = await world.facts();
  await expect(correctFact(world.desk, id, { value: 'Fen' })).rejects.toThrow('says that already');
  await expect(correctFact(world.desk, id, { value: 'Oslo' })).rejects.toThrow('no name "Oslo"');
  expect(await collect(world.raw.scan('verdicts'))).toEqual([]);
});

test('the API adds and corrects, but not on a stale view', async () => {
  const world = await opened();
  const app = webApp({ ...world.desk, logger: SILENT }, { names: [], stallSeconds: 60, assets: new Map() });
  const headers = { host: 'localhost', 'content-type': 'application/json' };
  const ask = async (name: string, body: object) =>
    (await app.request(`/api/${name}`, { method: 'POST', headers, body: JSON.stringify(body) })).status;
  const [{ id }] = await world.facts();
  await review(world.desk, [id], 'accepted', ANNA);
  expect(await ask('add', JOB)).toBe(200);
  expect(await ask('correct', { id, value: 'Dale', reviewer: 'Bo', seen: null })).toBe(409);
  expect(await world.told()).toEqual([MILL, MISREAD]);
  expect(await ask('correct', { id, value: 'Dale', reviewer: 'Bo', seen: 'accepted' })).toBe(200);
  expect(await world.told()).toEqual([MILL, 'Runa Holm, P19: Dale']);
});

test('an added fact follows a file that is moved, and no text that only shares its sentence', async () => {
  const world = await open();
  const [from, to] = [scratchFile('runa.txt', `${BORN} ${JOINED}`), join(scratchFolder(), 'holm.txt')];
  await world.runFiles(from);
  const { facts } = await addToFileOrPage(world.desk, { ...JOB, page: from }, 'Anna');
  renameSync(from, to);
  await world.runFiles(to, scratchFile('rita.txt', `Rita Lind is a miller. ${JOINED}`));
  expect(await world.told()).toEqual([MILL, MISREAD]);
  expect((await world.facts()).find(({ id }) => id === facts[0].id)).toMatchObject({
    verdict: 'accepted',
    evidence: [{ pageId: expect.stringMatching(/^holm-/) }],
  });
  await review(world.desk, [facts[0].id], null, ANNA);
  expect(await world.told()).toEqual([MISREAD]);
});

const FEN_JOB = { page: 'w:1', sentence: BORN, subject: 'Runa Holm', property: 'P108', value: 'Fen' };
const copy = (pageId: number, day = 1) => page(`${BORN} It rained.`, day, { pageId });
const pagesWith = async (world, fact: string) =>
  (await world.facts()).find(({ id }) => id === fact)?.evidence.map(({ pageId }) => pageId);

test('a fact that is added to boilerplate reaches no other page, and still follows a move', async () => {
  const world = await opened(`${BORN} It rained.`);
  const [{ id }] = (await addFact(world.desk, FEN_JOB, ANNA)).facts;
  await world.run(page(`${BORN} It snowed.`, 1, { pageId: 2 }));
  await world.run(page('', 2, { kind: 'delete' }));
  await world.run(copy(3, 2));
  expect(await pagesWith(world, id)).toEqual(['3']);
});

test('a graph that is built again has an added fact on the same pages, and a later move is still followed', async () => {
  const world = await open();
  await pairStores(world.ports, SILENT);
  await world.run(copy(1), copy(2));
  const [{ id }] = (await addFact(world.desk, FEN_JOB, ANNA)).facts;
  const rebuilt = await open(world.raw);
  await pairStores(rebuilt.ports, SILENT);
  // The first page is there when its twin comes.
  await rebuilt.ports.graph.writePages(
    (await world.ports.graph.pages(['w:1'])).map((one) => ({ ...one, facts: [] })),
  );
  await rebuilt.runFiles();
  expect(await pagesWith(rebuilt, id)).toEqual(['1']);
  await rebuilt.run(copy(3));
  expect(await pagesWith(rebuilt, id)).toEqual(['1', '3']);
});

/** Has `rival` reach the log just before the next message that these ports put on `verdicts`. */
function overtake({ log }, rival: () => Promise<unknown>) {
  const append = log.append.bind(log);
  const spy = vi.spyOn(log, 'append').mockImplementation(async (topic, messages) => {
    if (topic === 'verdicts') {
      spy.mockRestore();
      await rival();
    }
    return append(topic, messages);
  });
}

test('two builders that follow one added fact at once both keep their page', async () => {
  const world = await opened(`${BORN} It rained.`);
  const [{ id }] = (await addFact(world.desk, FEN_JOB, ANNA)).facts;
  const other = await readPage(parsePage(parseRevision(copy(3))), model(), world.desk);
  overtake(world.ports, () => carryReviews(world.desk, other));
  await world.run(copy(2));
  expect(world.ports.verdicts.lastOn(id).added.map(({ page }) => page)).toEqual(['w:1', 'w:3', 'w:2']);
});

test('a builder that follows an added fact does not bring back one that was cleared meanwhile', async () => {
  const world = await opened(`${BORN} It rained.`);
  const [{ id }] = (await addFact(world.desk, FEN_JOB, ANNA)).facts;
  overtake(world.ports, () => review(world.desk, [id], null, ANNA));
  await world.run(copy(2));
  expect([await world.told(), world.ports.verdicts.lastOn(id).verdict]).toEqual([[MISREAD], null]);
});

test('a verdict keeps the page that its fact has followed to meanwhile', async () => {
  const world = await opened(`${BORN} It rained.`);
  const [{ id }] = (await addFact(world.desk, FEN_JOB, ANNA)).facts;
  overtake(world.desk, () => world.run(copy(2)));
  await review(world.desk, [id], 'accepted', { reviewer: 'Bo' });
  await world.ports.verdicts.catchUp();
  await world.run(copy(2, 2));
  expect(await pagesWith(world, id)).toEqual(['1', '2']);
});
