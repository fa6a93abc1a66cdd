import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { openEmbeddedGraph } from '../../../connectors/embedded/graph.js';
import type { Graph } from '../../../src/core/ports/graph.js';
import { entity, exported, fact, said, write, writePage, year } from '../../connectors/graph/writes.js';
import { attempt } from '../../support/cli.js';
import { scratchFolder } from '../../support/scratch.js';

const data = `${scratchFolder()}/data`;
const [subject, mayor] = [entity('Q1', 'Runa Holm'), entity('Q2', 'Mayor of Corvane')];
const term = (qualifiers) => fact(mayor, { subject, property: 'P39', qualifiers });
const studied = fact(entity('Q3', 'Dale'), { subject, evidence: [said('She studied at Dale.')] });
const [open, closed] = [
  term({ P580: year(2006), P1365: entity('Q4') }),
  term({ P580: year(2006), P582: year(2010) }),
];
const rejected = { ...fact(entity('Q5', 'Fen'), { subject }), verdict: 'rejected' as const };

const client = new Client({ name: 'test', version: '1' });
const call = (name: string, input = {}) => client.callTool({ name, arguments: input });
const ask = async (name: string, input = {}) => {
  const { isError, content, structuredContent } = await call(name, input);
  expect(isError, JSON.stringify(content)).toBeFalsy();
  expect(JSON.parse(content[0].text)).toEqual(structuredContent);
  return structuredContent;
};
const refusal = (words: string) => ({ isError: true, content: [{ text: expect.stringContaining(words) }] });
let graph: Graph;
let beforeAnyData: unknown;

beforeAll(async () => {
  const args = [process.env.FACTSTREAM_TEST_CLI!, 'mcp', '--data', data, '--device', 'wasm'];
  await client.connect(new StdioClientTransport({ command: process.execPath, args, stderr: 'ignore' }));
  beforeAnyData = await call('schema');
  graph = await openEmbeddedGraph(data);
  await writePage(graph, write('a', 1, [studied, open, closed, term({}), rejected]));
});
afterAll(() => client.close().then(() => graph.close()));

test('its tools say that they only read, and query describes the graph', async () => {
  const { tools } = await client.listTools();
  expect(tools.map(({ name, annotations }) => annotations.readOnlyHint && name)).toEqual([
    'search',
    'entity_facts',
    'schema',
    'query',
    'extract',
  ]);
  expect(tools[3].description).toContain('(:Fact)-[:SUBJECT]->(:Entity)');
});

test('it tells the agent of a missing data folder, and reads beside the writer that then comes', async () => {
  expect(beforeAnyData).toMatchObject(refusal('there is no data folder'));
  expect((await ask('schema')).properties).toEqual([
    { property: 'P39', label: 'label of P39', facts: 3 },
    { property: 'P69', label: 'label of P69', facts: 1 },
  ]);
});

test('search answers with sentences', async () => {
  expect(await ask('search', { text: 'where did Holm go to college?', limit: 1 })).toMatchObject({
    entities: [{ id: 'Q1' }],
    facts: [{ value: { id: 'Q3', label: 'Dale' }, evidence: [{ sentences: ['She studied at Dale.'] }] }],
  });
});

test("an entity's facts on a date are not misled by a poorer reading", async () => {
  const idsOn = async (date?: string, input = {}) =>
    (await ask('entity_facts', { entity: 'runa holm', date, ...input })).facts.map(({ id }) => id).sort();
  const all = [studied.id, open.id, closed.id].sort();
  for (const date of [undefined, '2008', '2010-06', '2006-01-01'])
    expect(await idsOn(date), date).toEqual(all);
  for (const date of ['2005', '2011-01-01']) expect(await idsOn(date), date).toEqual([studied.id]);
  expect(await idsOn('2008', { entity: 'Q2' })).toEqual([open.id, closed.id].sort());
  expect(await idsOn(undefined, { property: 'p69' })).toEqual([studied.id]);
  expect(await call('entity_facts', { entity: 'Q1', date: 'soon' })).toMatchObject(refusal('soon'));
  expect(await call('entity_facts', { entity: 'Fen' })).toMatchObject(refusal('no facts'));
});

test('an id gives its own entity or none, and never one that is named like it', async () => {
  expect(await call('entity_facts', { entity: 'local:wiki:person:runa holm' })).toMatchObject(
    refusal('no facts'),
  );
  expect(await ask('entity_facts', { entity: 'Q5' })).toEqual({
    entity: { id: 'Q5', label: 'Fen' },
    namesakes: [],
    facts: [],
  });
});

test('query takes parameters, says when it stops short, and refuses to write', async () => {
  const cypher = 'MATCH (e:Entity {id: $id}) RETURN e.label AS label';
  expect(await ask('query', { cypher, parameters: { id: 'Q1' } })).toEqual({
    rows: [{ label: 'Runa Holm' }],
    more: false,
  });
  const many = await ask('query', { cypher: 'UNWIND range(1, 500) AS n RETURN n' });
  expect([many.rows.length, many.more]).toEqual([200, true]);
  expect(await call('query', { cypher: 'MATCH (f:Fact) DETACH DELETE f' })).toMatchObject(
    refusal('read-only'),
  );
});

test('extract reads a text, and stores nothing', async () => {
  const before = await exported(graph);
  expect((await ask('extract', { text: 'Halm AB is based in Lunsby.' })).facts).toMatchObject([
    { subject: { label: 'Halm AB' }, property: 'P159', value: { label: 'Lunsby' } },
  ]);
  expect([before.length, await exported(graph)]).toEqual([4, before]);
});

test('it ends with its input, and prints nothing of its own', async () => {
  expect(await attempt(['mcp'])).toMatchObject({ code: 0, stdout: '' });
});
