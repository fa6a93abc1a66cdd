import type { ProseAccess, Statements } from '../cypher/store.js';
import { dropOwnNodes } from './own-nodes.js';

const BY_ID = 'MATCH (p:Prose {id: $id})';
/** A refresh brings the same prose again. */
const PUT = `MERGE (p:Prose {id: $id}) ON CREATE SET p:Prose
  FOREACH (_ IN CASE WHEN p.packed = $packed THEN [] ELSE [1] END | SET p.packed = $packed)`;

/** Prose has a node of its own, with its page's id and no edge, so that no query on pages or paths returns it. */
export function proseNodes(tx: Statements): ProseAccess {
  return {
    async putProse(prose) {
      const removed = prose.flatMap(({ page, packed }) => (packed ? [] : page.id));
      await dropOwnNodes(tx, 'Prose', removed, 'is emptied');
      await tx.each(
        PUT,
        prose.flatMap(({ page, packed }) => (packed ? { id: page.id, packed: new Int8Array(packed) } : [])),
      );
    },

    async readProse(pages) {
      const rows = await tx.each<{ id: string; packed: Int8Array }>(
        `${BY_ID} RETURN p.id AS id, p.packed AS packed`,
        pages,
      );
      const byId = new Map(rows.map(({ id, packed }) => [id, new Uint8Array(packed)]));
      return pages.map(({ id }) => byId.get(id));
    },
  };
}
