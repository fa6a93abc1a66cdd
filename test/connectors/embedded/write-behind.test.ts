import { cpSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { LadybugConnection } from '../../../connectors/embedded/ladybug-connection.js';
import { LadybugFile } from '../../../connectors/embedded/ladybug-file.js';
import { IN_MEMORY, openLadybugGraph } from '../../../connectors/embedded/ladybug-store.js';
import { mayReadType, readsPagesAlone } from '../../../connectors/embedded/query-needs.js';
import { NODE_TABLES } from '../../../connectors/embedded/ladybug-schema.js';
import { openDatabase } from '../../../connectors/embedded/sqlite.js';
import { TRIPLE_TABLE, WaitingTriples } from '../../../connectors/embedded/waiting-triples.js';
import { range } from '../../../src/core/lists.js';
import type { Graph } from '../../../src/core/ports/graph.js';
import { scratchFolder } from '../../support/scratch.js';
import { column, entity, exported, fact, said, write, year } from '../graph/writes.js';

const ODD = ['', 'a,"b"\r\n[c]\\', 'nul\0', '日本 🐞', 'NULL', 'long '.repeat(100_000)];
const facts = (from: number, to: number) =>
  range(from, to).map((n) =>
    fact(n % 9 ? entity(`Q${n + 2}`, ODD[n % 5]) : { type: 'quantity', amount: `-${n}.5`, unit: '1' }, {
      property: `P${n % 2}`,
      qualifiers: n % 3 ? {} : { P580: year(n - 100) },
      evidence: [said(`${n}.`, 0.75, ...ODD.slice(0, n === 100 ? 6 : n % 6))],
    }),
  );
/** The second is loaded in bulk, and updates and deletes rows too. */
const WRITES = [
  [write('1', 1, facts(0, 30)), write('2', 1, [fact(entity('local:wiki:2:Name'))])],
  [write('1', 2, facts(20, 450)), write('2', 1, [], { kind: 'suppress' })],
];

async function open(folder?: string): Promise<Graph> {
  const graph = await openLadybugGraph(folder ? join(folder, 'graph') : IN_MEMORY);
  onTestFinished(() => graph.close());
  return graph;
}

async function contents(graph: Graph) {
  const rows = async (cypher: string) => (await graph.query(cypher)).map((row) => JSON.stringify(row)).sort();
  return [
    await graph.counts(),
    await exported(graph),
    await graph.entitiesNamed({ words: [['name'], ['q1']], ids: [] }),
    await rows('MATCH (n:Fact:Entity:Literal:Page) RETURN n'),
    await rows('MATCH (a)-[r]->(b) RETURN a.id AS a, r, b.id AS b'),
  ];
}

async function begun(graph: Graph): Promise<Graph> {
  await graph.writePages(WRITES[0]!);
  await contents(graph);
  return graph;
}

test('a bulk load gives what single rows give, wherever a crash cuts it short', async () => {
  const inMemory = await begun(await open());
  await inMemory.writePages(WRITES[1]!);
  const expected = await contents(inMemory);
  const folder = scratchFolder();
  const graph = await begun(await open(folder));
  const images: string[] = [];
  function crash(): void {
    images.push(scratchFolder());
    for (const name of readdirSync(folder).filter((name) => !/-(shm|rewrite)$/.test(name)))
      cpSync(join(folder, name), join(images.at(-1)!, name));
  }
  const [{ runSync }, { load }] = [LadybugConnection.prototype, LadybugFile.prototype];
  onTestFinished(() => void vi.restoreAllMocks());
  vi.spyOn(LadybugConnection.prototype, 'runSync').mockImplementation(function (this: unknown, cypher) {
    if (cypher === 'CHECKPOINT') crash();
    return runSync.call(this, cypher);
  });
  vi.spyOn(LadybugFile.prototype, 'load').mockImplementation(function (this: unknown, rows) {
    return load.call(this, rows).then(crash);
  });
  // The journal goes with a checkpoint, and then the typed edges.
  await graph.writePages(WRITES[1]!);
  expect(await contents(graph)).toEqual(expected);
  vi.restoreAllMocks();

  expect(images).toHaveLength(3);
  for (const image of images) expect(await contents(await open(image))).toEqual(expected);
});

test("a journal is not replayed into another graph's file", async () => {
  const [folder, other] = [scratchFolder(), scratchFolder()];
  await (await open(folder)).writePages(WRITES[0]!);
  for (const name of ['graph-prose.sqlite', 'graph-prose.sqlite-wal'])
    cpSync(join(folder, name), join(other, name));
  expect(await column(await open(other), 'MATCH (f:Fact) RETURN f.id')).toEqual([]);
});

const owned = (n: number) => [write(`${n}`, 1, [fact(entity(`Q${n + 10}`, `Name${n}`))])];
const OWNERS = 'MATCH ()-[:LABEL_OF_P69]->(e) RETURN e.id';

function copied(from: string, files: RegExp, to = scratchFolder()): string {
  for (const name of readdirSync(from).filter((name) => files.test(name) && !/-(shm|rewrite)$/.test(name)))
    cpSync(join(from, name), join(to, name));
  return to;
}

test.each([
  ['one flush older', 1],
  ['two flushes older', 2],
  ['lost', undefined],
])('a graph whose SQLite file is %s is mended, and counts as another', async (_, age) => {
  const [folder, images] = [scratchFolder(), [] as string[]];
  const graph = await open(folder);
  for (const n of range(3)) {
    await graph.writePages(owned(n));
    await graph.query('MATCH (f:Fact) RETURN f.id');
    images.unshift(copied(folder, /sqlite/));
  }
  // Only this one's page reaches LadybugDB.
  await graph.writePages(owned(3));
  const { identity } = await graph.state();
  const parted = copied(folder, /^graph(\.wal)?$/, age ? images[age] : undefined);

  const mended = await open(parted);
  expect((await mended.state()).identity.graphId).not.toBe(identity.graphId);
  await mended.writePages(range(5).flatMap(owned));
  const killed = await open(copied(parted, /./));
  expect(await killed.counts()).toMatchObject({ pages: 5, facts: { active: 5 } });
  expect(await column(killed, OWNERS)).toHaveLength(5);
  expect(await killed.entitiesNamed({ words: range(5).map((n) => [`name${n}`]), ids: [] })).toHaveLength(5);
});

test("no relation's edges clash with a table of the store's own", async () => {
  const graph = await open();
  const facts = Object.keys(NODE_TABLES).map((propertyLabel, n) => ({
    ...fact(entity('Q2'), { property: `P${n}` }),
    propertyLabel,
  }));
  await graph.writePages([write('1', 1, facts)]);
  expect(await column(graph, 'MATCH (:Entity)-[r]->() RETURN r.label')).toHaveLength(2 * facts.length);
});

test('suppressed words leave the journal at once', async () => {
  const folder = scratchFolder();
  const graph = await open(folder);
  await graph.writePages([
    write('1', 1, [fact(entity('local:wiki:1:Zzyzx'), { evidence: [said('Zzyzx.')] })]),
  ]);
  const holding = () =>
    readdirSync(folder).filter(
      (name) => /sqlite/.test(name) && readFileSync(join(folder, name)).includes('Zzyzx'),
    );
  expect(holding()).not.toEqual([]);
  await graph.writePages([write('1', 1, [], { kind: 'suppress' })]);
  expect(holding()).toEqual([]);
});

test('typed edges are taken a part at a time, and each once', () => {
  const waiting = new WaitingTriples(openDatabase(IN_MEMORY, [TRIPLE_TABLE]));
  waiting.put(
    range(5).map((n) => ({ id: `${n}`, type: 'A', from: 'a', to: 'b', edges: [], replaces: false })),
  );
  const parts: string[] = [];
  while (waiting.counts().size) {
    parts.push(
      waiting
        .take('A', 2)
        .map(({ id }) => id)
        .join(''),
    );
    waiting.forget('A', 2);
  }
  expect(parts).toEqual(['01', '23', '4']);
});

test.each([
  ['MATCH (a)-[:RELATED*1..2]->(b)<-[q :QUALIFIER]-() RETURN 1 - 1', false],
  ['MATCH (a)-[:RELATED|`owned_by`]->(b) RETURN a', true],
  ...['--', '-[r]-', '-[*1..2]-', '- [{property: $p}] -', '-/* */-', '––'].map((edge): [string, boolean] => [
    `MATCH (a)${edge}(b) RETURN a`,
    true,
  ]),
  ['call show_tables() RETURN *', true],
])('whether %s needs the edges OWNED_BY', (cypher, needs) => {
  expect(mayReadType(cypher)('OWNED_BY')).toBe(needs);
});

test.each([
  ['MATCH (p:Page) WHERE p.epoch < $epoch RETURN p.id AS id', true],
  ['MATCH (p:Page), (f:Fact) RETURN f', false],
  ['MATCH (p:Page) WHERE (p)<--() RETURN p', false],
  ['MATCH (p:Page) RETURN p.id AS id UNION match (f:Fact) RETURN f.id AS id', false],
])('whether %s reads pages alone', (cypher, alone) => {
  expect(readsPagesAlone(cypher)).toBe(alone);
});
