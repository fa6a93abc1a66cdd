import { cpSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { LadybugConnection } from '../../../connectors/embedded/ladybug-connection.js';
import { LadybugFile } from '../../../connectors/embedded/ladybug-file.js';
import { IN_MEMORY, openLadybugGraph } from '../../../connectors/embedded/ladybug-store.js';
import { mayReadType, readsPagesAlone } from '../../../connectors/embedded/query-needs.js';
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

async function written(graph: Graph): Promise<Graph> {
  await graph.writePages(WRITES[0]!);
  await contents(graph);
  await graph.writePages(WRITES[1]!);
  return graph;
}

test('a bulk load gives what single rows give, wherever a crash cuts it short', async () => {
  const expected = await contents(await written(await open()));
  const folder = scratchFolder();
  const graph = await written(await open(folder));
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
  // The pages go ahead, then the rest with a checkpoint, and then the typed edges.
  await graph.state();
  expect(await contents(graph)).toEqual(expected);
  vi.restoreAllMocks();

  expect(images).toHaveLength(4);
  for (const image of images) expect(await contents(await open(image))).toEqual(expected);
});

test("a journal is not replayed into another graph's file", async () => {
  const [folder, other] = [scratchFolder(), scratchFolder()];
  await (await open(folder)).writePages(WRITES[0]!);
  for (const name of ['graph-prose.sqlite', 'graph-prose.sqlite-wal'])
    cpSync(join(folder, name), join(other, name));
  expect(await column(await open(other), 'MATCH (f:Fact) RETURN f.id')).toEqual([]);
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
