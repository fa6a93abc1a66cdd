import { describe, expect, it } from 'vitest';
import { recipeNamed } from '../../../src/graph/browse/cookbook.js';
import { UsageError } from '../../../src/core/ports/errors.js';
import type { Subject } from './contract.js';
import { column, entity, fact, said, write, writePage, year } from './writes.js';

const REFUSED = [
  "CREATE (:Entity {id: 'Q0'})",
  "MATCH (e:Entity) SET e.label = 'changed'",
  'MATCH (n:Evidence) DETACH DELETE n',
  "WITH 1 AS one MERGE (:Entity {id: 'Q0'})",
  'RETURN 1; MATCH (n) DETACH DELETE n',
  'RETURN 1 /* */; COMMIT',
  'BEGIN TRANSACTION',
  '// a comment\nCOMMIT',
  'CHECKPOINT',
  'DROP TABLE RELATED',
  "COPY (MATCH (f:Fact) RETURN f.id) TO 'facts.csv'",
  "EXPORT DATABASE 'copy'",
  "ATTACH 'other' AS other (dbtype lbug)",
  'INSTALL nothing',
  'LOAD EXTENSION nothing',
  "LOAD FROM 'absent.csv' RETURN *",
  "WITH 1 AS one LOAD /* */ FROM 'absent.csv' RETURN *",
  "WITH 1 AS one LOAD CSV FROM 'file:///absent.csv' AS line RETURN line",
  "CALL read_csv_serial('absent.csv') RETURN *",
  "WITH 1. AS one CALL `read_csv_serial`('absent.csv') RETURN *",
  'CALL threads = 64',
  'CALL dbms.listConfig()',
];

export function queryContract(store: Subject): void {
  describe('query', () => {
    it('refuses all but reads, and changes nothing', async () => {
      const { graph } = store;
      await writePage(graph, write('1', 1, [fact(entity('Q2'))]));
      const before = await graph.query('MATCH (n) RETURN n ORDER BY n.id, n.kind');
      for (const cypher of REFUSED) {
        const error = await graph.query(cypher).catch((error: unknown) => error);
        expect(error, cypher).toBeInstanceOf(UsageError);
        expect((error as Error).message, cypher).toContain('read-only');
      }
      expect(await graph.query('MATCH (n) RETURN n ORDER BY n.id, n.kind')).toEqual(before);
      expect((await writePage(graph, write('1', 2, []))).written).toBe(true);
    });

    it('is not misled by keywords in strings, comments and names', async () => {
      const cypher =
        "/* DELETE; */ WITH 'LOAD CSV; // CALL x()' AS load RETURN load AS `CALL y()`; // it's over";
      expect(await column(store.graph, cypher)).toEqual(['LOAD CSV; // CALL x()']);
    });

    it.each(['MATCH (f:Fact RETURN f', 'RETURN nothing', 'RETURN $absent AS x', 'RETURN 1 / 0 AS x', ''])(
      'says in one line what is wrong with "%s", and goes on',
      async (cypher) => {
        const error = await store.graph.query(cypher).catch((error: unknown) => error);
        expect(error).toBeInstanceOf(UsageError);
        expect((error as Error).message).toMatch(/^.+$/);
        expect(await column(store.graph, 'RETURN 1 AS one')).toEqual([1]);
      },
    );

    it('takes and gives plain JSON', async () => {
      const rows = await store.graph.query(
        `UNWIND $numbers AS n WITH n ORDER BY n LIMIT $limit
         RETURN sum(n) AS total, collect(n) AS list, {day: date($day), half: $half} AS nested`,
        { numbers: [3, 1, 2], limit: 2, day: '2008-02-29', half: 0.5, unused: null },
      );
      expect(rows).toEqual([{ total: 3, list: [1, 2], nested: { day: '2008-02-29', half: 0.5 } }]);
    });

    it('gives a path as its nodes and relationships', async () => {
      await writePage(store.graph, write('1', 1, [fact(entity('Q2'))]));
      expect(await column(store.graph, 'MATCH p = (:Entity)<-[:SUBJECT]-(:Fact) RETURN p')).toMatchObject([
        { nodes: [{ id: 'Q1' }, { status: 'active' }], relationships: [{}] },
      ]);
    });
  });

  describe("the cookbook's queries", () => {
    const office = entity('Q10', 'mayor');
    const term = (name: string, start: number, end?: number): ReturnType<typeof fact> =>
      fact(office, {
        subject: entity(`Q${name}`, name),
        property: 'P39',
        qualifiers: { P580: year(start), ...(end && { P582: year(end) }) },
        evidence: [said(`${name} from ${start}.`)],
      });

    it('are not misled by "from 2006" beside "2006 to 2010"', async () => {
      const holders = (day: string): Promise<unknown[]> =>
        column(store.graph, recipeNamed('in-office').cypher, { office: 'mayor', day });
      await writePage(store.graph, write('1', 1, [term('Ada', 2006)]));
      await writePage(
        store.graph,
        write('2', 1, [term('Ada', 2006, 2010), term('Bo', 2011, 2014), term('Ada', 2015)]),
      );
      expect(await holders('2005-06-01')).toEqual([]);
      expect(await holders('2008-06-01')).toEqual(['Ada']);
      expect(await holders('2012-06-01')).toEqual(['Bo']);
      expect(await holders('2016-06-01')).toEqual(['Ada']);
    });
  });
}
