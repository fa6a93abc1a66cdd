import { GRAPH_FORMAT } from '../../schemas/graph.js';
import { UsageError } from '../../src/core/ports/errors.js';

export const READ_FORMAT = "MATCH (m:Meta {id: 'factstream'}) RETURN m.format AS format";

/** Format 1 related the ends of rejected facts too. */
export const UNRELATE_REJECTED = `MATCH (f:Fact)-[:SUBJECT]->(s:Entity)-[r:RELATED]->(:Entity)
  WHERE f.verdict = 'rejected' AND r.factId = f.id DELETE r`;

/** Format 1 joined no entities. It sets these properties of the entity `n`. */
export const UNJOINED = 'n.name = n.label, n.aliases = [], n.canonical = n.id, n.joined = false';

export const MARK_ENDED = `MATCH (f:Fact)-[q:QUALIFIER]->() WHERE q.property IN ['P582', 'P1366'] SET f.ended = true`;

/** What `READ_FORMAT` found, or 0 where no graph is fully set up. A newer format is refused. */
export function formatOf([meta]: { format: number }[], where: string): number {
  if (meta && meta.format > GRAPH_FORMAT) {
    throw new UsageError(`the graph in ${where} was written by a newer factstream: upgrade to open it`);
  }
  return meta?.format ?? 0;
}
