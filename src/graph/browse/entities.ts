import { storableId } from '../storable.js';
import type { FactRecord, GraphBrowser } from '../../core/ports/graph.js';
import { isNamedLike } from '../name-words.js';
import { notRejected } from './not-rejected.js';

const MOST_FOUND = 20;
/** A country is the value of a great many facts. */
const MOST_FACTS = { about: 200, naming: 40 };

export interface EntityRef {
  id: string;
  label: string;
}

interface EntityFacts extends EntityRef {
  /** Retracted ones too. */
  facts: FactRecord[];
  /** The active facts of other subjects whose value it is. */
  namedBy: FactRecord[];
  /** Whether either list was cut short. */
  more: boolean;
}

/** By id, or by how the words of a name begin. Items come before bare names, and short labels first. */
export async function searchEntities(graph: GraphBrowser, text: string): Promise<EntityRef[]> {
  const { condition, parameters } = isNamedLike('e', text);
  const rows = await graph.select(
    `MATCH (e:Entity) ${text.trim() && `WHERE e.id = $id OR ${condition}`}
     RETURN e.id AS id, coalesce(e.label, e.id) AS label, e.id STARTS WITH 'local:' AS bare, size(e.label) AS length
     ORDER BY bare, length, label, id LIMIT ${MOST_FOUND}`,
    text.trim() ? { id: text.trim().toUpperCase(), ...parameters } : {},
  );
  return rows.map(({ id, label }) => ({ id: String(id), label: String(label) }));
}

async function factIds(
  graph: GraphBrowser,
  entity: string,
  edge: 'SUBJECT' | 'VALUE',
  withRejected: boolean,
  limit?: number,
): Promise<string[]> {
  const conditions = [
    ...(edge === 'VALUE' ? ["f.status = 'active'"] : []),
    ...(withRejected ? [] : [notRejected('f')]),
  ];
  const rows = await graph.select(
    `MATCH (:Entity {id: $id})<-[:${edge}]-(f:Fact) ${conditions.length ? `WHERE ${conditions.join(' AND ')}` : ''}
     RETURN f.id AS id, f.status AS status, f.confidence AS confidence ORDER BY status, confidence DESC, id
     ${limit ? `LIMIT ${limit}` : ''}`,
    { id: storableId(entity) },
  );
  return rows.map(({ id }) => String(id));
}

export const factIdsAbout = (graph: GraphBrowser, entity: string): Promise<string[]> =>
  factIds(graph, entity, 'SUBJECT', true);

export async function readEntity(
  graph: GraphBrowser,
  id: string,
  withRejected = false,
): Promise<EntityFacts | undefined> {
  const [entity] = await graph.select('MATCH (e:Entity {id: $id}) RETURN coalesce(e.label, e.id) AS label', {
    id: storableId(id),
  });
  if (!entity) return undefined;
  const about = await factIds(graph, id, 'SUBJECT', withRejected, MOST_FACTS.about + 1);
  const naming = await factIds(graph, id, 'VALUE', withRejected, MOST_FACTS.naming + 1);
  return {
    id,
    label: String(entity.label),
    facts: await graph.facts(about.slice(0, MOST_FACTS.about)),
    namedBy: await graph.facts(naming.slice(0, MOST_FACTS.naming)),
    more: about.length > MOST_FACTS.about || naming.length > MOST_FACTS.naming,
  };
}
