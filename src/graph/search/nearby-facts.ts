import type { GraphBrowser } from '../../core/ports/graph.js';
import { groupBy } from '../../core/lists.js';
import { compareText } from '../../core/version.js';
import { notRejected } from '../browse/not-rejected.js';

/** The standing facts of one property in which an entity has one role. */
export interface FactGroup {
  entity: string;
  role: 'subject' | 'value' | 'qualifier';
  property: string;
  label: string;
  /** Their ids, the surest first. */
  facts: string[];
}

type Row = Omit<FactGroup, 'role' | 'facts'> & { id: string; confidence: number };

/** A country is the value of a great many facts. */
const MOST_ROWS = 3000;

const STANDS = `f.status = 'active' AND ${notRejected('f')}`;
const columns = (from: string, id: string): string =>
  `e.canonical AS entity, ${from}.${id} AS id, ${from}.property AS property, ${from}.label AS label, ${from}.confidence AS confidence`;

const QUERIES: Record<FactGroup['role'], string> = {
  subject: `MATCH (e:Entity)<-[:SUBJECT]-(f:Fact) WHERE e.canonical IN $ids AND ${STANDS} RETURN ${columns('f', 'id')}`,
  value: `MATCH (e:Entity)<-[r:RELATED]-(:Entity) WHERE e.canonical IN $ids RETURN ${columns('r', 'factId')}`,
  qualifier: `MATCH (e:Entity)<-[:QUALIFIER]-(f:Fact) WHERE e.canonical IN $ids AND ${STANDS} RETURN ${columns('f', 'id')}`,
};

export async function factGroups(graph: GraphBrowser, ids: string[]): Promise<FactGroup[]> {
  const groups: FactGroup[] = [];
  for (const [role, cypher] of Object.entries(QUERIES) as [FactGroup['role'], string][]) {
    const rows = (await graph.select(`${cypher} LIMIT ${MOST_ROWS}`, { ids })) as Row[];
    rows.sort((a, b) => b.confidence - a.confidence || compareText(a.id, b.id));
    for (const some of groupBy(rows, ({ entity, property }) => JSON.stringify([entity, property])).values()) {
      const { entity, property, label } = some[0]!;
      groups.push({ entity, role, property, label, facts: some.map(({ id }) => id) });
    }
  }
  return groups;
}
