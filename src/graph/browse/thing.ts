import type { EntityKind } from '../../../schemas/value.js';
import type { GraphBrowser } from '../../core/ports/graph.js';
import { storableId } from '../storable.js';

interface Member {
  id: string;
  label: string;
  kind: EntityKind | null;
  aliases: string[];
}

/** A canonical entity. */
export interface Thing extends Member {
  /** Itself, then the entities that were joined to it. */
  members: Member[];
}

const MEMBER = 'RETURN e.id AS id, coalesce(e.label, e.id) AS label, e.kind AS kind, e.aliases AS aliases';

/** By the id of any of its members. */
export async function readThing(graph: GraphBrowser, id: string): Promise<Thing | undefined> {
  const [found] = await graph.select('MATCH (e:Entity {id: $id}) RETURN e.canonical AS id', {
    id: storableId(id),
  });
  if (!found) return undefined;
  const members = [
    ...(await graph.select(`MATCH (e:Entity {id: $id}) ${MEMBER}`, found)),
    ...(await graph.select(`MATCH (:Entity {id: $id})<-[:SAME_AS]-(e:Entity) ${MEMBER} ORDER BY id`, found)),
  ] as unknown as Member[];
  return members[0] && { ...members[0], members };
}
