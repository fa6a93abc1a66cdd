import type { GraphBrowser } from '../../core/ports/graph.js';
import { storableId } from '../storable.js';

/** Retracted and rejected ones too. */
export async function factIdsAbout(graph: GraphBrowser, entity: string): Promise<string[]> {
  const rows = await graph.select(
    `MATCH (:Entity {id: $id})<-[:SUBJECT]-(f:Fact)
     RETURN f.id AS id, f.status AS status, f.confidence AS confidence ORDER BY status, confidence DESC, id`,
    { id: storableId(entity) },
  );
  return rows.map(({ id }) => String(id));
}
