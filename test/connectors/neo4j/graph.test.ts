import { once } from 'node:events';
import { connect, createServer, type AddressInfo, type Socket } from 'node:net';
import neo4j from 'neo4j-driver';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { CypherGraph } from '../../../connectors/cypher/cypher-graph.js';
import { openNeo4jGraph } from '../../../connectors/neo4j/graph.js';
import { Neo4jStore } from '../../../connectors/neo4j/neo4j-store.js';
import { GRAPH_FORMAT } from '../../../schemas/graph.js';
import { OutageError, UsageError } from '../../../src/core/ports/errors.js';
import { neo4jUri } from '../../support/servers.js';
import { graphContract } from '../graph/contract.js';
import { column, entity, fact, write, writePage } from '../graph/writes.js';
import { administer } from './support.js';

/** A loopback port that can be cut, with every connection to it, and restored. */
async function cuttablePort(accept: (socket: Socket) => void) {
  const sockets = new Set<Socket>();
  const server = createServer((socket) => {
    sockets.add(socket.on('error', () => {}));
    accept(socket);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address() as AddressInfo;
  const cut = (): void => {
    server.close();
    for (const socket of sockets) socket.destroy();
  };
  onTestFinished(cut);
  return { port, cut, restore: () => once(server.listen(port, '127.0.0.1'), 'listening') };
}

describe.skipIf(!neo4jUri)('the Neo4j graph', () => {
  const uri = neo4jUri!;

  graphContract(
    () => openNeo4jGraph({ uri }),
    (graph) => administer('MATCH (n) WHERE NOT n:Meta DETACH DELETE n').then(() => graph),
  );

  it('sets a database up once, though several workers open it at the same time', async () => {
    await administer('MATCH (m:Meta) DELETE m');
    for (const name of ['fact_id', 'meta_id']) await administer(`DROP CONSTRAINT factstream_${name}`);
    for (const name of ['page_epoch', 'fact_confidence']) await administer(`DROP INDEX factstream_${name}`);
    const graphs = await Promise.all([1, 2, 3].map(() => openNeo4jGraph({ uri })));
    onTestFinished(async () => void (await Promise.all(graphs.map((graph) => graph.close()))));
    expect(await graphs[0]!.query('MATCH (m:Meta) RETURN m.format AS format')).toEqual([
      { format: GRAPH_FORMAT },
    ]);
  });

  it('refuses a newer format, and a database that does not exist', async () => {
    await expect(openNeo4jGraph({ uri, database: 'absent' })).rejects.toThrow(UsageError);
    await administer(`MATCH (m:Meta) SET m.format = ${GRAPH_FORMAT + 1}`);
    onTestFinished(async () => void (await administer(`MATCH (m:Meta) SET m.format = ${GRAPH_FORMAT}`)));
    await expect(openNeo4jGraph({ uri })).rejects.toThrow(/newer factstream/);
  });

  it('refuses a LOAD CSV that is spelt with escapes', async () => {
    const graph = await openNeo4jGraph({ uri });
    onTestFinished(() => graph.close());
    const cypher = "WITH 1 AS one \\u004cOAD CSV FROM 'file:///absent.csv' AS line RETURN line";
    await expect(graph.query(cypher)).rejects.toThrow(/refuses to load files/);
    expect(await graph.query('CALL db.labels()')).toContainEqual({ label: 'Meta' });
  });

  it.each([true, false])('gives each edge its type, with dynamic types %s', async (dynamicTypes) => {
    const store = new Neo4jStore(neo4j.driver(uri, undefined, { disableLosslessIntegers: true }), { uri });
    if (!dynamicTypes) store.dynamicTypes = false;
    const graph = new CypherGraph(store);
    onTestFinished(() => graph.close());
    await writePage(
      graph,
      write(
        '1',
        1,
        ['P1', 'P2'].map((property) => fact(entity('Q2'), { property })),
      ),
    );
    const types = 'MATCH ()-[r]->() WHERE r.ended IS NOT NULL RETURN type(r) AS type ORDER BY type';
    expect([await column(graph, types), store.dynamicTypes]).toEqual([
      ['LABEL_OF_P1', 'LABEL_OF_P2'],
      dynamicTypes,
    ]);
  });

  it('deletes the prose of a suppressed page', async () => {
    const graph = await openNeo4jGraph({ uri });
    onTestFinished(() => graph.close());
    for (const page of ['1', '2']) await writePage(graph, write(page, 1, [fact(entity('Q2'))]));
    await writePage(graph, write('1', 1, [], { kind: 'suppress' }));
    expect(await graph.query('MATCH (p:Prose) RETURN p.id AS id')).toEqual([{ id: 'wiki:2' }]);
  });

  it('makes an entity anew that is deleted while a write waits for its lock', async () => {
    const [graph, driver] = [await openNeo4jGraph({ uri }), neo4j.driver(uri)];
    onTestFinished(async () => void (await Promise.all([graph.close(), driver.close()])));
    await administer("CREATE (:Entity:FactstreamEntity {id: 'Q77', label: 'Doomed'})");
    const deleter = await driver.session().beginTransaction();
    await deleter.run("MATCH (n:FactstreamEntity {id: 'Q77'}) SET n.held = true");
    const late = fact(entity('Q77'));
    const writing = writePage(graph, write('late', 1, [late]));
    const blocked = "SHOW TRANSACTIONS YIELD status WHERE status STARTS WITH 'Blocked' RETURN status";
    await vi.waitFor(async () => expect(await administer(blocked)).toHaveLength(1), 30_000);
    await deleter.run("MATCH (n:FactstreamEntity {id: 'Q77'}) DELETE n");
    await deleter.commit();
    await writing;
    const cypher = 'MATCH (:Evidence)-[:SUPPORTS]->(:Fact {id: $id})-[:VALUE]->(v) RETURN v.id AS id';
    expect(await graph.query(cypher, { id: late.id })).toEqual([{ id: 'Q77' }]);
  });

  it("frees a stalled writer's locks, and tells it of an outage when it wakes", async () => {
    const store = new Neo4jStore(neo4j.driver(uri), { uri }, 3000);
    onTestFinished(() => store.close());
    const touch = 'MATCH (m:Meta) SET m.format = m.format';
    const stalled = store.write(async (tx) => {
      await tx.lock('Meta', ['factstream']);
      // This returns only once the server has ended the transaction around it.
      await administer(touch);
    });
    await expect(stalled).rejects.toThrow(OutageError);
  });

  it('reports an outage, and works again when it ends', async () => {
    const { hostname, port } = new URL(uri);
    const relay = await cuttablePort((socket) => {
      const server = connect(Number(port), hostname).on('error', () => socket.destroy());
      socket
        .on('close', () => server.destroy())
        .pipe(server)
        .pipe(socket);
    });
    const graph = await openNeo4jGraph({ uri: `bolt://127.0.0.1:${relay.port}` });
    onTestFinished(() => graph.close());
    const page = write('1', 1, [fact(entity('Q2'))]);
    relay.cut();
    await expect(writePage(graph, page)).rejects.toThrow(OutageError);
    await expect(graph.query('RETURN 1 AS one')).rejects.toThrow(OutageError);
    await relay.restore();
    expect((await writePage(graph, page)).added).toHaveLength(1);
  });
});

describe('opening Neo4j', () => {
  const failure = (uri: string): Promise<Error> => openNeo4jGraph({ uri }).catch((error) => error);

  it.each(['bolt', 'neo4j'])(
    'names an unreachable %s server in one line, without credentials',
    async (scheme) => {
      const { port, cut } = await cuttablePort(() => {});
      cut();
      const error = await failure(`${scheme}://someone:p@ss/word@127.0.0.1:${port}`);
      expect(error).toBeInstanceOf(OutageError);
      expect(error.message).toMatch(
        new RegExp(`^cannot reach Neo4j at ${scheme}://127.0.0.1:${port} \\(\\w+\\)$`),
      );
    },
  );

  it('gives up on a server that says nothing', async () => {
    const { port } = await cuttablePort(() => {});
    expect(await failure(`bolt://127.0.0.1:${port}`)).toBeInstanceOf(OutageError);
  });

  it.each(['', 'secret', 'http://a:secret@127.0.0.1', 'bolt://a:secret', 'bolt://a:secret@127.0.0.1:99999'])(
    'refuses the URI "%s" without repeating it',
    async (uri) => {
      const error = await failure(uri);
      expect(error).toBeInstanceOf(UsageError);
      expect(error.message).not.toContain('secret');
    },
  );
});
