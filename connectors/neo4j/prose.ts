import { pack } from '../../schemas/codec.js';
import { proseDigest } from '../../src/graph/page-nodes.js';
import type { ProseAccess, Statements } from '../cypher/store.js';

const BY_ID = 'MATCH (p:Prose {id: $id})';

/** Prose has a node of its own, with its page's id and no edge, so that no query on pages or paths returns it. */
export function proseNodes(tx: Statements): ProseAccess {
  return {
    async putProse({ id }, prose) {
      if (!prose) {
        await tx.each(`${BY_ID} DELETE p`, [{ id }]);
        return;
      }
      const digest = proseDigest(prose);
      const [stored] = await tx.each<{ digest: string }>(`${BY_ID} RETURN p.digest AS digest`, [{ id }]);
      if (stored?.digest === digest) return;
      const packed = new Int8Array(pack(prose));
      await tx.each('MERGE (p:Prose {id: $id}) SET p.digest = $digest, p.packed = $packed', [
        { id, digest, packed },
      ]);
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
