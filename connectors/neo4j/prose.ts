import type { PageNode } from '../../schemas/graph.js';
import type { PackedProse } from '../cypher/store.js';
import { dropOwnNodes } from './own-nodes.js';
import type { BoltStatements } from './statements.js';

/** Prose has a node of its own, with its page's id and no edge, so that no query on pages or paths returns it. */
const BY_ID = 'MATCH (p:Prose {id: $id})';
/** A refresh brings the same prose again. */
const PUT = `MERGE (p:Prose {id: $id}) ON CREATE SET p:Prose
  FOREACH (_ IN CASE WHEN p.packed = $packed THEN [] ELSE [1] END | SET p.packed = $packed)`;

export async function putProse(statements: BoltStatements, prose: PackedProse[]): Promise<void> {
  const removed = prose.flatMap(({ page, packed }) => (packed ? [] : page));
  await dropOwnNodes(statements, 'Prose', await statements.collect(BY_ID, 'id(p)', removed), 'is emptied');
  await statements.each(
    PUT,
    prose.flatMap(({ page, packed }) => (packed ? { id: page.id, packed: new Int8Array(packed) } : [])),
  );
}

export async function readProse(
  statements: BoltStatements,
  pages: PageNode[],
): Promise<(Uint8Array | undefined)[]> {
  const found = await statements.collect<[string, Int8Array]>(BY_ID, '[p.id, p.packed]', pages);
  const byId = new Map(found.map(([id, packed]) => [id, new Uint8Array(packed)]));
  return pages.map(({ id }) => byId.get(id));
}
