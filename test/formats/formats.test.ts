import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import neo4j from 'neo4j-driver';
import { describe, expect, onTestFinished, test } from 'vitest';
import { openEmbeddedGraph } from '../../connectors/embedded/graph.js';
import { openSqliteLog } from '../../connectors/embedded/sqlite-log.js';
import { readModelFolder } from '../../connectors/files/model-folder.js';
import { openNeo4jGraph } from '../../connectors/neo4j/graph.js';
import { packaged } from '../../src/app/package.js';
import { hasEnded } from '../../src/graph/date-bounds.js';
import { hasFormerGroups } from '../../src/train/models/format-1.js';
import type { Graph } from '../../src/core/ports/graph.js';
import { putBackStarter } from '../../tools/starter-bytes.js';
import { column, exported } from '../connectors/graph/writes.js';
import { newPrefix, openForTest } from '../connectors/kafka/support.js';
import { collect } from '../connectors/log.contract.js';
import { administer } from '../connectors/neo4j/support.js';
import { attempt, factstream, linesOf, parseFacts, SAMPLE, statusOf } from '../support/cli.js';
import { scratchFolder } from '../support/scratch.js';
import { kafkaBrokers, neo4jUri } from '../support/servers.js';

/** Each folder holds what `tools/store-formats.ts` stored of one release. None is ever changed. */
const releases = readdirSync(import.meta.dirname).filter((name) => /^\d+$/.test(name));

function unpacked(release: string) {
  const cwd = scratchFolder();
  execFileSync('tar', ['-xzf', join(import.meta.dirname, release, 'stored.tar.gz')], { cwd });
  const own = join(import.meta.dirname, release, 'starter');
  if (release !== '1') putBackStarter(cwd, existsSync(own) ? own : packaged('starter'));
  return (name: string) => join(cwd, name);
}

const objectsOf = (stdout: string) => stdout.match(/.+/g)?.map((line) => JSON.parse(line));
const pagesOf = (stdout: string) =>
  parseFacts(stdout).flatMap(({ evidence }) => evidence.map((e) => e.pageId));

function untagged(_: string, value) {
  if (value?.bytes) return new Int8Array(Buffer.from(value.bytes, 'base64'));
  if (neo4j.isInt(value?.day)) return new neo4j.types.Date(value.year, value.month, value.day);
  return value?.integer ? neo4j.int(value.integer) : value;
}

async function loadIntoNeo4j({ nodes, edges }) {
  const driver = neo4j.driver(neo4jUri!, undefined, { telemetryDisabled: true });
  const wipe = () => driver.executeQuery('MATCH (n) DETACH DELETE n');
  onTestFinished(() => wipe().then(() => driver.close()));
  await wipe();
  const patterns = [
    ...nodes.map(({ id, labels }, i) => `(n${id}:${labels.join(':')} $p${i})`),
    ...edges.map(({ from, to, type }, i) => `(n${from})-[:${type} $p${nodes.length + i}]->(n${to})`),
  ];
  const parameters = [...nodes, ...edges].map(({ properties }, i) => [`p${i}`, properties]);
  await driver.executeQuery(`CREATE ${patterns.join(', ')}`, Object.fromEntries(parameters));
}

async function expectTypedEdges(graph: Graph) {
  const relations = (await exported(graph)).filter(({ value }) => value.type === 'entity');
  const edges = await graph.query(
    'MATCH (:Entity)-[r]->(:Entity) WHERE r.ended IS NOT NULL RETURN r.facts AS facts, r.ended AS ended',
  );
  expect(edges.flatMap(({ facts }) => facts).sort()).toEqual(relations.map(({ id }) => id));
  const ended = edges.flatMap(({ facts, ended }) => (ended ? facts : []));
  expect(ended).toEqual(expect.arrayContaining(relations.filter(hasEnded).map(({ id }) => id)));
}

describe.each(releases)('what release %s stored', (release) => {
  test('its data folder gives the answers that it gave then', async () => {
    const pathOf = unpacked(release);
    for (const [command, then] of Object.entries(JSON.parse(readFileSync(pathOf('answers.json'), 'utf8')))) {
      const verdicts =
        release === '1' && /^(export|changes)/.test(command)
          ? ['--verdict', 'accepted,rejected,unreviewed']
          : [];
      const now = await factstream([...command.split(' '), ...verdicts, '--data', pathOf('data')]);
      expect(objectsOf(now), command).toMatchObject(then as object[]);
    }
  });

  test('its data folder can be searched', async () => {
    const data = ['--data', unpacked(release)('data')];
    const [{ subject }] = parseFacts(await factstream(['export', ...data]));
    const [found] = parseFacts(await factstream(['search', '--json', subject.label, ...data]));
    expect(found.subject).toEqual(subject);
  });

  test('its embedded graph gets typed edges', async () => {
    const graph = await openEmbeddedGraph(unpacked(release)('data'));
    await expectTypedEdges(graph).finally(() => graph.close());
  });

  test('its data folder takes new pages, trains on the old ones too, and still bars what was purged', async () => {
    const data = ['--data', unpacked(release)('data')];
    const [before, lines] = [await statusOf(data), linesOf(SAMPLE.revisions)];
    const [purged, added] = [31, 50].map((pageId) =>
      lines.find((line) => JSON.parse(line).pageId === pageId),
    );
    const run = ['run', '--no-serve', '--input', '-', '--steps', '20', '--wikidata', SAMPLE.wikidata];
    await factstream([...run, ...data], {
      stdin: `${purged}\n${added}`,
      env: { FACTSTREAM_MODEL: undefined },
    });

    const entries = JSON.parse(await factstream(['model', 'list', '--json', ...data]));
    expect(entries.findLast(({ round }) => round).round.pages).toBeGreaterThan(30);
    const after = await statusOf(data);
    expect(after).toMatchObject({
      deadLetters: before.deadLetters,
      model: { rounds: before.model.rounds + 1 },
    });
    const pages = pagesOf(await factstream(['export', ...data]));
    expect(pages).toContain('50');
    expect(pages).not.toContain('31');
    const readers = 'MATCH (e:Evidence) WHERE e.live RETURN DISTINCT e.model AS model';
    expect(JSON.parse(await factstream(['query', '--format', 'json', readers, ...data]))).toEqual([
      { model: after.model.epoch },
    ]);
  });

  test.skipIf(!neo4jUri)('its Neo4j graph exports as it did then', async () => {
    const graph = JSON.parse(readFileSync(unpacked(release)('neo4j.json'), 'utf8'), untagged);
    await loadIntoNeo4j(graph);
    expect(objectsOf(await factstream(['export', '--neo4j', neo4jUri!]))).toMatchObject(graph.facts);
    const migrated = await openNeo4jGraph({ uri: neo4jUri! });
    await expectTypedEdges(migrated).finally(() => migrated.close());
    expect(await administer('MATCH (e:Entity) WHERE e.words IS NULL RETURN e')).toEqual([]);
  });
});

test('the models of format 2 still read, from their folder and from the log', async () => {
  const pathOf = unpacked('2');
  const page = linesOf(SAMPLE.revisions).find((line) => JSON.parse(line).pageId === 3);
  const stored = parseFacts(await factstream(['export', '--data', pathOf('data')])).filter(({ evidence }) =>
    evidence.some(({ pageId }) => pageId === '3'),
  );
  expect(stored).not.toEqual([]);
  for (const where of [
    ['--model', pathOf('model')],
    ['--data', pathOf('data')],
  ]) {
    const args = ['extract', '-', '--as', 'revisions', '--wikidata', SAMPLE.wikidata, ...where];
    const read = parseFacts(await factstream(args, { stdin: page, env: { FACTSTREAM_MODEL: undefined } }));
    expect(read.map(({ id }) => id)).toEqual(expect.arrayContaining(stored.map(({ id }) => id)));
  }
});

describe('a model of format 1', () => {
  const page = linesOf(SAMPLE.revisions).find((line) => JSON.parse(line).pageId === 3);
  async function extract(...where: string[]) {
    const args = ['extract', '-', '--as', 'revisions', '--wikidata', SAMPLE.wikidata, ...where];
    const { stdout, stderr } = await attempt(args, { stdin: page, env: { FACTSTREAM_MODEL: undefined } });
    return { properties: [...new Set(parseFacts(stdout).map(({ property }) => property))].sort(), stderr };
  }

  test('opens from a folder as the starter held to its properties, and names those that need training', async () => {
    const folder = unpacked('1')('model');
    const spec = JSON.parse(readFileSync(join(folder, 'model.json'), 'utf8'));
    const knowing = (own: string[], base: string[]) => {
      const listed = (ids: string[]) => ({ properties: ids.map((id) => ({ id })) });
      writeFileSync(
        join(folder, 'model.json'),
        JSON.stringify({ ...spec, ...listed(own), base: { spec: listed(base) } }),
      );
      return extract('--model', folder);
    };
    const { properties, stderr } = await knowing(['P69', 'P99999'], ['P569']);
    expect(properties).toEqual(['P569', 'P69']);
    expect(stderr).toMatch(/need training.*: P99999\n/);
    expect(await knowing(['P99999'], [])).toMatchObject({
      properties: [],
      stderr: expect.not.stringContaining('factstream: '),
    });
  });

  test('in a data folder has the starter extract and be exported for it, which publishes nothing', async () => {
    const [data, out] = [['--data', unpacked('1')('data')], scratchFolder()];
    const { properties, stderr } = await extract(...data);
    expect(properties).toContain('P69');
    expect(stderr).toContain('Model 2 is from an earlier factstream');
    await factstream(['model', 'export', out, ...data]);
    expect(readModelFolder(out).spec).toEqual(readModelFolder(packaged('starter')).spec);
    expect((await statusOf(data)).model.epoch).toBe(2);
  });

  test.skipIf(!kafkaBrokers || !neo4jUri)(
    'on Kafka leaves its facts in Neo4j until separate workers have a successor',
    async () => {
      const pathOf = unpacked('1');
      const graph = JSON.parse(readFileSync(pathOf('neo4j.json'), 'utf8'), untagged);
      await loadIntoNeo4j(graph);
      const [stored, topicPrefix] = [openSqliteLog(pathOf('data/log.sqlite')), newPrefix()];
      const log = await openForTest({ brokers: [kafkaBrokers!], topicPrefix, partitions: 2 });
      for (const topic of ['models', 'model-chunks', 'groups', 'page-facts'] as const)
        await log.append(topic, await collect(stored.scan(topic)));
      await stored.close();
      expect(await hasFormerGroups(log)).toBe(true);

      const where = ['--kafka', kafkaBrokers!, '--kafka-topic-prefix', topicPrefix, '--neo4j', neo4jUri!];
      const work = (role: string) => factstream([role, '--drain', '--wikidata', SAMPLE.wikidata, ...where]);
      const readers = async () =>
        (await administer('MATCH (e:Evidence) WHERE e.live RETURN DISTINCT e.model AS model')).map(
          ({ model }) => Number(model),
        );
      await work('build');
      expect(objectsOf(await factstream(['export', ...where]))).toMatchObject(graph.facts);
      await work('train');
      await work('build');
      expect(await readers()).toEqual([4]);
      expect(await statusOf(where)).toMatchObject({ deadLetters: 0, model: { epoch: 4 } });
    },
  );
});

describe('a graph of format 1', () => {
  async function expectRelatedToBeUnrejected(graph: Graph) {
    const facts = (await exported(graph, { rejected: true })).filter(({ value }) => value.type === 'entity');
    const standing = facts.filter(({ verdict }) => verdict !== 'rejected').map(({ id }) => id);
    expect(standing).toHaveLength(facts.length - 1);
    const related =
      'MATCH (:Entity)-[r:RELATED]->(:Entity) WHERE r.factId IS NOT NULL RETURN r.factId AS id ORDER BY id';
    expect(await column(graph, related)).toEqual(standing);
    for (const label of ['Fact', 'Evidence'])
      expect(await column(graph, `MATCH (n:${label}) RETURN DISTINCT n.inferred`)).toEqual([false]);
  }

  test('in LadybugDB loses the edge of its rejected fact, and can still be rewritten', async () => {
    const graph = await openEmbeddedGraph(unpacked('1')('data'));
    onTestFinished(() => graph.close());
    const pages = await graph.stalePages(100, 100);
    await graph.scrub();
    await expectRelatedToBeUnrejected(graph);
    expect(await graph.stalePages(100, 100)).toEqual(pages);
    expect(pages).toHaveLength((await graph.counts()).pages);
  });

  test.skipIf(!neo4jUri)("in Neo4j does too, and is told from its user's nodes", async () => {
    const stored = JSON.parse(readFileSync(unpacked('1')('neo4j.json'), 'utf8'), untagged);
    await loadIntoNeo4j(stored);
    const constraints = () =>
      administer("SHOW CONSTRAINTS YIELD name WHERE NOT name STARTS WITH 'factstream'");
    for (const label of ['Fact', 'Entity']) {
      const name = label.toLowerCase();
      await administer(`DROP INDEX factstream_${name}_lookup IF EXISTS`);
      await administer(`CREATE CONSTRAINT ${name}_id FOR (n:${label}) REQUIRE n.id IS UNIQUE`);
      onTestFinished(async () => void (await administer(`DROP CONSTRAINT ${name}_id IF EXISTS`)));
    }
    await administer(`MATCH (f:Fact {status: 'active'})-[:VALUE]->(v:Entity) WITH f, v LIMIT 1 SET f.verdict = 'rejected'
      CREATE (:Entity {id: 'mine', mine: true})-[:RELATED]->(v), (:Page {id: 'home', deleted: false, mine: true})`);
    const theirs = () =>
      administer('MATCH (n {mine: true}) RETURN labels(n), properties(n), COUNT { (n)--() }');
    const before = await theirs();

    const [graph, ...others] = await Promise.all([1, 2].map(() => openNeo4jGraph({ uri: neo4jUri! })));
    onTestFinished(async () => void (await Promise.all([graph!, ...others].map((one) => one.close()))));
    await expectRelatedToBeUnrejected(graph!);
    expect(await constraints()).toEqual([{ name: 'entity_id' }]);
    expect(await administer('MATCH (n) WHERE size(labels(n)) = 1 RETURN n.mine AS mine')).toEqual([
      { mine: true },
      { mine: true },
    ]);
    const pages = await graph!.stalePages(100, 100);
    expect([pages.length, (await graph!.counts()).pages]).toEqual([4, 4]);

    for (const page of pages) await graph!.erasePage(page);
    expect((await graph!.counts()).facts).toEqual({ active: 0, rejected: 0, retracted: 0 });
    expect(await theirs()).toEqual(before);
  });
});
