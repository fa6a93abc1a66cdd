import { afterAll, beforeEach, describe, expect, it, onTestFinished } from 'vitest';
import { openNeo4jGraph } from '../../../connectors/neo4j/graph.js';
import { ChangeReader } from '../../../src/graph/browse/changes.js';
import { listNames } from '../../../src/graph/browse/names.js';
import { UsageError } from '../../../src/core/ports/errors.js';
import { readQueue } from '../../../src/graph/review/queue.js';
import { firm, mention, person } from '../../support/names.js';
import { neo4jUri } from '../../support/servers.js';
import { column, entity, exported, fact, said, write, writePage } from '../graph/writes.js';
import { administer, wipe } from './support.js';

async function open() {
  const graph = await openNeo4jGraph({ uri: neo4jUri! });
  onTestFinished(() => graph.close());
  return graph;
}

const theirs = () =>
  administer(`MATCH (n {mine: true}) RETURN labels(n) AS labels, properties(n) AS properties,
    [(n)-[r]-() | type(r)] AS edges ORDER BY elementId(n)`);

describe.skipIf(!neo4jUri)('a Neo4j that is in use', () => {
  beforeEach(async () => void (await wipe()));
  afterAll(wipe);

  it("keeps its user's nodes as they are, though they have our labels and ids", async () => {
    const stated = fact(entity('Q2'));
    await administer(
      `CREATE (:Entity {id: 'Q1', label: 'Mine', mine: true})-[:RELATED]->(:Entity {id: 'Q2', mine: true}),
        (:Page {id: 'wiki:1', title: 'Mine', deleted: false, epoch: 0, mine: true}), (:Prose {id: 'wiki:1', mine: true}),
        (:Fact {id: $id, status: 'active', wikidata: 'missing', confidence: 1.0, mine: true}),
        (:Evidence {factId: $id, addedAt: '2001', mine: true})`,
      stated,
    );
    const [before, graph, page] = [await theirs(), await open(), write('1', 1, [stated])];
    expect(await graph.counts()).toEqual({ pages: 0, facts: { active: 0, rejected: 0, retracted: 0 } });
    expect((await listNames(graph, 'mine', 1)).names).toEqual([]);
    expect((await readQueue(graph, { limit: 5 })).total).toBe(0);
    expect(await new ChangeReader(graph, '2000').next().next()).toMatchObject({ done: true });

    await writePage(graph, page);
    await graph.setVerdicts([{ id: stated.id, verdict: 'accepted' }]);
    expect(await exported(graph)).toMatchObject([{ subject: { label: 'label of Q1' } }]);
    expect(await graph.findPages('Mine')).toEqual([]);
    expect(await column(graph, 'MATCH (:Fact)-[:VALUE]->(v) RETURN labels(v)[0]')).toEqual(['Entity']);
    expect(await theirs()).toEqual(before);

    expect(await graph.erasePage(page)).toMatchObject({ facts: 1 });
    expect(await theirs()).toEqual(before);
  });

  it("keeps what its user has added to our nodes through a purge, which still takes the page's words", async () => {
    const graph = await open();
    const facts = [
      entity('Q2'),
      entity('local:wiki:1:SECRET', 'SECRET'),
      { type: 'string' as const, value: 'SECRET' },
    ];
    const page = write(
      '1',
      1,
      facts.map((value) => fact(value, { evidence: [said('A SECRET.')] })),
    );
    await writePage(graph, page);
    await administer(`MATCH (n) WHERE NOT n:Meta AND n.id <> 'Q1' WITH collect(n) AS ours
      CREATE (note:Note {mine: true}) FOREACH (n IN ours | CREATE (note)-[:SUPPORTS]->(n))`);
    await administer("MATCH (n:Entity {id: 'Q1'}) SET n.rating = 5");
    const before = await theirs();

    await graph.erasePage(page);
    expect(await theirs()).toEqual(before);
    const left = await administer('MATCH (n) RETURN properties(n) AS n');
    expect(JSON.stringify(left)).not.toMatch(/SECRET|packed/);
    expect(left).toContainEqual({
      n: expect.objectContaining({ id: 'Q1', label: 'label of Q1', rating: 5 }),
    });
    expect((await graph.counts()).facts).toEqual({ active: 0, rejected: 0, retracted: 0 });

    await writePage(graph, write('1', 2, [fact(entity('Q2'))]));
    expect(await column(graph, 'MATCH (:Note)-->(:Entity)<-[r:RELATED]-() RETURN r.property')).toEqual([
      'P69',
    ]);
  });

  it('labels each thing once with its kind, but not with one that its user has constrained', async () => {
    await administer('CREATE CONSTRAINT their_people FOR (p:Person) REQUIRE p.name IS UNIQUE');
    onTestFinished(async () => void (await administer('DROP CONSTRAINT their_people')));
    const graph = await open();
    const labelled = () => column(graph, 'MATCH (n:Organization|Person) RETURN n.label');
    await writePage(
      graph,
      write('1', 1, [firm('Halm'), person('Runa Holm', '1970'), person('Runa Holm', '1931')].map(mention)),
    );
    expect(await labelled()).toEqual(['Halm']);
    const fuller = write('2', 1, [mention(firm('Halm Robotics'))]);
    await writePage(graph, fuller);
    expect(await labelled()).toEqual(['Halm Robotics']);
    await graph.erasePage(fuller);
    expect([await labelled(), await administer('MATCH (n {erased: true}) RETURN n')]).toEqual([['Halm'], []]);
  });

  it("leaves its user free to repeat an id, and names a constraint of the user's that refuses our node", async () => {
    const graph = await open();
    await administer("CREATE (:Entity {id: 'Q9'}), (:Entity {id: 'Q9'}), (:Page {title: 'Page 1'})");
    await administer('CREATE CONSTRAINT their_titles FOR (p:Page) REQUIRE p.title IS UNIQUE');
    onTestFinished(async () => void (await administer('DROP CONSTRAINT their_titles')));
    const error = await writePage(graph, write('1', 1, [])).catch((error) => error);
    expect(error).toBeInstanceOf(UsageError);
    expect(error.message).toMatch(/`Page`.*`title`.*a database of its own/);
  });
});
