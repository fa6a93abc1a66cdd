import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import neo4j from 'neo4j-driver';
import { describe, expect, onTestFinished, test } from 'vitest';
import { openEmbeddedGraph } from '../../connectors/embedded/graph.js';
import { openNeo4jGraph } from '../../connectors/neo4j/graph.js';
import type { Graph } from '../../src/ports/graph.js';
import { column, exported } from '../connectors/graph/writes.js';
import { administer } from '../connectors/neo4j/support.js';
import { factstream, linesOf, parseFacts, SAMPLE, statusOf } from '../support/cli.js';
import { scratchFolder } from '../support/scratch.js';
import { neo4jUri } from '../support/servers.js';

/** Each folder holds what `scripts/store-formats.js` stored of one release. None is ever changed. */
const releases = readdirSync(import.meta.dirname).filter((name) => /^\d+$/.test(name));

function unpacked(release: string) {
  const cwd = scratchFolder();
  execFileSync('tar', ['-xzf', join(import.meta.dirname, release, 'stored.tar.gz')], { cwd });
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

describe.each(releases)('what release %s stored', (release) => {
  test('its data folder gives the answers that it gave then', async () => {
    const pathOf = unpacked(release);
    for (const [command, then] of Object.entries(JSON.parse(readFileSync(pathOf('answers.json'), 'utf8')))) {
      const verdicts = /^(export|changes)/.test(command) ? ['--verdict', 'accepted,rejected,unreviewed'] : [];
      const now = await factstream([...command.split(' '), ...verdicts, '--data', pathOf('data')]);
      expect(objectsOf(now), command).toMatchObject(then as object[]);
    }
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

    const rounds = JSON.parse(await factstream(['model', 'list', '--json', ...data]));
    expect(rounds.at(-1).round.pages).toBeGreaterThan(30);
    expect((await statusOf(data)).model.rounds).toBe(before.model.rounds + 1);
    const pages = pagesOf(await factstream(['export', ...data]));
    expect(pages).toContain('50');
    expect(pages).not.toContain('31');
  });

  test('its model finds the facts that it found then', async () => {
    const pathOf = unpacked(release);
    const then = JSON.parse(readFileSync(pathOf('answers.json'), 'utf8')).export.filter(
      ({ confidence, evidence }) => confidence > 0.9 && evidence.some(({ pageId }) => pageId === '3'),
    );
    const now = await factstream(
      ['extract', '-', '--as', 'revisions', '--model', pathOf('model'), '--wikidata', SAMPLE.wikidata],
      { stdin: linesOf(SAMPLE.revisions).find((line) => JSON.parse(line).pageId === 3) },
    );
    expect(then).not.toEqual([]);
    expect(parseFacts(now).map(({ id }) => id)).toEqual(expect.arrayContaining(then.map(({ id }) => id)));
  });

  test.skipIf(!neo4jUri)('its Neo4j graph exports as it did then', async () => {
    const graph = JSON.parse(readFileSync(unpacked(release)('neo4j.json'), 'utf8'), untagged);
    await loadIntoNeo4j(graph);
    expect(objectsOf(await factstream(['export', '--neo4j', neo4jUri!]))).toMatchObject(graph.facts);
  });
});

describe('a graph of format 1', () => {
  async function expectRelatedToBeUnrejected(graph: Graph) {
    const facts = (await exported(graph, { rejected: true })).filter(({ value }) => value.type === 'entity');
    const standing = facts.filter(({ verdict }) => verdict !== 'rejected').map(({ id }) => id);
    expect(standing).toHaveLength(facts.length - 1);
    const related =
      'MATCH (:Entity)-[r:RELATED]->(:Entity) WHERE r.factId IS NOT NULL RETURN r.factId AS id ORDER BY id';
    expect(await column(graph, related)).toEqual(standing);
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
