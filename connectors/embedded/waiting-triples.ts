import type { DirectEdge } from '../../schemas/graph.js';
import type { Row, Triple, TripleEdges } from '../cypher/store.js';
import { preparingOnce, type Database, type Prepare } from './sqlite.js';

/** A triple's subject is in its key, so that those of one page lie together. */
export const TRIPLE_TABLE = `CREATE TABLE triples (
  type TEXT NOT NULL, key TEXT NOT NULL, replaces INTEGER NOT NULL, triple TEXT NOT NULL,
  PRIMARY KEY (type, key)) WITHOUT ROWID`;
const PUT = `INSERT INTO triples VALUES (?, ?, ?, ?) ON CONFLICT DO UPDATE SET triple = excluded.triple`;
const FIRST = 'type = :type AND key IN (SELECT key FROM triples WHERE type = :type ORDER BY key LIMIT :most)';

/** As JSON, which has no NUL to cut a key short. */
const keyOf = ({ from, id }: Triple): string => JSON.stringify([from.slice(-40), id]);

/**
 * The typed edges that LadybugDB has yet to get, in SQLite beside it. Each type has a table there, and each table that
 * a write touches costs 8 MiB or more and a slower checkpoint. So a type waits until it has many, or a query needs it.
 */
export class WaitingTriples {
  readonly #prepare: Prepare;
  #counts?: Map<string, number>;

  constructor(db: Database) {
    this.#prepare = preparingOnce(db);
  }

  put(triples: Iterable<TripleEdges>): void {
    for (const triple of triples) {
      const { type, id, from, to, edges, replaces } = triple;
      this.#prepare(PUT).run(type, keyOf(triple), Number(replaces), JSON.stringify([id, from, to, edges]));
      this.#counts?.set(type, (this.#counts.get(type) ?? 0) + 1);
    }
  }

  edgesOf(triple: Triple): DirectEdge[] | undefined {
    const select = this.#prepare('SELECT * FROM triples WHERE type = ? AND key = ?');
    const row = select.get(triple.type, keyOf(triple)) as Stored | undefined;
    return row && parse(row).edges;
  }

  /** How many each type has, at most. */
  counts(): ReadonlyMap<string, number> {
    if (this.#counts) return this.#counts;
    const rows = this.#prepare('SELECT type, count(*) AS total FROM triples GROUP BY type').all() as Row[];
    return (this.#counts = new Map(rows.map(({ type, total }) => [String(type), Number(total)])));
  }

  /** The first few of a type. They stay until `forget`. LadybugDB may have them from now on, so if they are taken again they replace. */
  take(type: string, most: number): TripleEdges[] {
    const rows = this.#prepare(`SELECT * FROM triples WHERE ${FIRST}`).all({ type, most }) as Stored[];
    this.#prepare(`UPDATE triples SET replaces = 1 WHERE ${FIRST}`).run({ type, most });
    return rows.map(parse);
  }

  forget(type: string, most: number): void {
    this.#prepare(`DELETE FROM triples WHERE ${FIRST}`).run({ type, most });
    const { total } = this.#prepare('SELECT count(*) AS total FROM triples WHERE type = ?').get(type) as Row;
    if (total) this.#counts?.set(type, Number(total));
    else this.#counts?.delete(type);
  }

  clear(): void {
    this.#prepare('DELETE FROM triples').run();
    this.#counts = undefined;
  }
}

interface Stored {
  type: string;
  replaces: number;
  triple: string;
}

function parse({ type, replaces, triple }: Stored): TripleEdges {
  const [id, from, to, edges] = JSON.parse(triple) as [string, string, string, DirectEdge[]];
  return { id, type, from, to, edges, replaces: !!replaces };
}
