import { randomUUID } from 'node:crypto';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { DatabaseSync } from '@photostructure/sqlite';
import neo4j from 'neo4j-driver';
import { expect, onTestFinished, test, vi } from 'vitest';
import { openEmbeddedGraph, openEmbeddedGraphReader } from '../../../connectors/embedded/graph.js';
import { withWiring } from '../../../src/app/wiring.js';
import { range } from '../../../src/core/lists.js';
import { ModelRegistry } from '../../../src/train/models/registry.js';
import { chooseKnowledgeBase, pairStores } from '../../../src/graph/pairing.js';
import { groupsTraces } from '../../../src/graph/erasure/output-traces.js';
import { SILENT } from '../../../src/core/ports/logger.js';
import { entity, exported, fact, said, write, writePage } from '../../connectors/graph/writes.js';
import { collect } from '../../connectors/log.contract.js';
import { factstream, launch, linesOf, SAMPLE } from '../../support/cli.js';
import { scratchFile, scratchFolder } from '../../support/scratch.js';
import { kafkaBrokers, neo4jUri } from '../../support/servers.js';

const MARKER = 'Xyzzyplugh';
const [first, second] = linesOf(SAMPLE.revisions)
  .slice(0, 2)
  .map((line) => JSON.parse(line));
const libel = {
  ...first,
  url: `https://wiki.example/${MARKER}`,
  text: first.text.replaceAll('. ', `, ${MARKER}. `),
};
const LINES = [libel, second].map((revision) => JSON.stringify(revision));
const input = () => scratchFile('in.jsonl', [...LINES, LINES[0]!.slice(0, -9), 'junk'].join('\n'));

type Settings = Parameters<typeof withWiring>[0] & { data: string };

const flags = (settings: Settings) =>
  Object.entries(settings).flatMap(([name, value]) => [
    `--${name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`,
    String(value),
  ]);

/** Resolves once the stream has dealt with the input, and goes on until the test ends. */
async function follow(settings: Settings) {
  const { child } = launch([
    'run',
    '--follow',
    '--input',
    input(),
    '--wikidata',
    SAMPLE.wikidata,
    '--device',
    'wasm',
    ...flags(settings),
  ]);
  onTestFinished(() => void child.kill('SIGKILL'));
  await trained(settings, 2);
}

/** Waits for the trainer to have read that many records of `groups`, and gives the pages in its buffer. */
function trained(settings: Settings, records: number) {
  return withWiring(settings, SILENT, async (wiring) => {
    const log = await wiring.log();
    await vi.waitFor(
      async () => {
        expect(await log.progress('groups', 'train')).toEqual({ consumed: records, lag: 0 });
        expect((await log.progress('revisions', 'build')).lag).toBe(0);
      },
      { timeout: 90_000, interval: 100 },
    );
    return wiring
      .localState()
      .buffer.sample()
      .flatMap(groupsTraces)
      .map(({ title }) => title);
  });
}

/** Pieces of every gzipped record that holds the marker. SQLite spreads a record over pages, so each is short. */
function gzippedPieces(data: string): Buffer[] {
  const stores = {
    'log.sqlite': "SELECT value AS bytes FROM records WHERE topic = 'groups'",
    'state.sqlite': 'SELECT message AS bytes FROM messages',
    'graph.lbug-prose.sqlite': 'SELECT packed AS bytes FROM prose',
  };
  return Object.entries(stores).flatMap(([name, sql]) => {
    const db = new DatabaseSync(join(data, name), { timeout: 60_000 });
    const records = db
      .prepare(sql)
      .all()
      .map(({ bytes }) => Buffer.from(bytes));
    db.close();
    return records
      .filter((bytes) => gunzipSync(bytes).includes(MARKER))
      .flatMap((bytes) =>
        range(Math.floor(bytes.length / 32) - 1).map((i) => bytes.subarray(32 * (i + 1), 32 * (i + 2))),
      );
  });
}

/** The stores, a WAL counting as its database, in which any byte sequence of `needles` stands. */
function storesHolding(data: string, needles: (string | Buffer)[]): string[] {
  const names = readdirSync(data, { recursive: true, encoding: 'utf8' }).filter((name) => {
    const bytes = statSync(join(data, name)).isFile() && readFileSync(join(data, name));
    return bytes && needles.some((needle) => bytes.includes(needle));
  });
  return [...new Set(names.map((name) => name.replace(/[.-]wal$/, '')))].sort();
}

test('purge leaves no byte of a page in the data folder of a running stream, nor does a replay', async () => {
  const settings = { data: scratchFolder() };
  const { data } = settings;
  // No model is at hand, so the facts of an earlier revision are written directly, as a builder of this log would.
  const graph = await openEmbeddedGraph(data);
  await withWiring({ data, wikidata: SAMPLE.wikidata }, SILENT, async (wiring) => {
    const log = await wiring.log();
    await pairStores({ log, graph, models: new ModelRegistry(log) }, SILENT);
    const identity = (await wiring.knowledge.open('adopt')).identity();
    await chooseKnowledgeBase(graph, { identity, mayBeNew: false }, SILENT);
  });
  const facts = [
    fact(entity(`local:${MARKER}`, MARKER)),
    fact(entity('Q2'), { evidence: [said(`${MARKER}.`)] }),
  ];
  await writePage(graph, {
    ...write('', 0, facts, { timestamp: '2001-01-01T00:00:00.000Z', epoch: 0 }),
    page: { source: first.source, pageId: String(first.pageId) },
  });
  await writePage(graph, write('other', 1, [fact(entity('Q2'))], { epoch: 0 }));
  await graph.close();
  await follow(settings);
  const needles = [MARKER, MARKER.toLowerCase(), ...gzippedPieces(data)];
  expect(storesHolding(data, needles)).toEqual([
    'graph.lbug',
    'graph.lbug-prose.sqlite',
    'log.sqlite',
    'state.sqlite',
  ]);

  const output = await factstream(['purge', first.title, '--data', data]);
  expect(output.split('\n').slice(0, 8)).toEqual([
    `Purged ${first.source}:${first.pageId}`,
    'Erased:',
    '  embedded graph: 2 pieces of evidence and 1 fact; the page has no prose or title left',
    '  training buffer: 1 page',
    '  dead letters: 1',
    '  log: 3 records',
    'Remains:',
    '  dead letters: 1 in which no page can be recognised, until "dead-letters drop" erases them',
  ]);
  expect(storesHolding(data, needles)).toEqual([]);

  await factstream(['ingest', '--input', input(), '--data', data]);
  expect(await trained(settings, 5)).toEqual([second.title]);
  expect(storesHolding(data, needles)).toEqual([]);
  expect(await exported(await openEmbeddedGraphReader(data))).toMatchObject([
    { evidence: [{ pageId: 'other' }] },
  ]);
});

test.skipIf(!kafkaBrokers || !neo4jUri)(
  'purge reaches Neo4j, and a trainer elsewhere through Kafka',
  async () => {
    const servers = {
      kafka: kafkaBrokers,
      kafkaTopicPrefix: `${randomUUID()}.`,
      kafkaPartitions: 2,
      neo4j: neo4jUri,
    };
    const [worker, elsewhere] = [
      { ...servers, data: scratchFolder() },
      { ...servers, data: scratchFolder() },
    ];
    const driver = neo4j.driver(neo4jUri!);
    await driver.executeQuery('MATCH (n) DETACH DELETE n').finally(() => driver.close());
    await follow(worker);

    expect(await factstream(['purge', first.title, ...flags(elsewhere)])).toMatch(
      /Remains:\n {2}Kafka: .*\n.*\n {2}Neo4j: /,
    );
    await factstream(['ingest', '--input', input(), ...flags(elsewhere)]);
    expect(await trained(worker, 5)).toEqual([second.title]);
    await withWiring(elsewhere, SILENT, async (wiring) => {
      const [log, graph] = [await wiring.log(), await wiring.graph()];
      expect((await graph.stalePages(1, 9)).map(({ page }) => page.title)).toEqual([second.title]);
      const copies = async (topic: 'revisions' | 'dead-letters') =>
        (await collect(log.scan(topic))).filter(({ value }) => value.includes(MARKER)).length;
      expect([await copies('revisions'), await copies('dead-letters')]).toEqual([1, 0]);
    });
  },
);
