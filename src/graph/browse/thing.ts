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

const ANY_JOINED = 'MATCH (:Entity {id: $id})<-[r:SAME_AS]-(:Entity) RETURN r.id AS id LIMIT 1';
/** One that no page names any longer may be several edges away. Format 1 leaves one, of no kind, for each page. */
const OTHERS = `MATCH (e:Entity {canonical: $id}) WHERE e.id <> $id ${MEMBER} ORDER BY kind, id LIMIT 1000`;

/** By the id of any of its members. */
export async function readThing(graph: GraphBrowser, id: string): Promise<Thing | undefined> {
  const [found] = await graph.select('MATCH (e:Entity {id: $id}) RETURN e.canonical AS id', {
    id: storableId(id),
  });
  if (!found) return undefined;
  const isJoined = (await graph.select(ANY_JOINED, found)).length > 0;
  const members = [
    ...(await graph.select(`MATCH (e:Entity {id: $id}) ${MEMBER}`, found)),
    ...(isJoined ? await graph.select(OTHERS, found) : []),
  ] as unknown as Member[];
  return members[0] && { ...members[0], members };
}
