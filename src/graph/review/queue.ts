import { WikidataStatus } from '../../../schemas/fact.js';
import type { Verdict } from '../../../schemas/verdict.js';
import type { FactRecord, GraphBrowser } from '../../core/ports/graph.js';

const TO_REVIEW: WikidataStatus[] = ['missing', 'conflicts', 'adds-qualifiers'];

interface QueueChoice {
  wikidata?: WikidataStatus[];
  properties?: string[];
  minConfidence?: number;
  /** By default, the facts that have none. */
  verdict?: Verdict;
  /** Where the last batch ended. */
  after?: { confidence: number; id: string };
  limit: number;
}

interface Queue {
  /** How many facts there are to the choice, and to each property of it. */
  total: number;
  properties: { property: string; label: string; facts: number }[];
  /** The surest first. */
  facts: FactRecord[];
}

export async function readQueue(graph: GraphBrowser, choice: QueueChoice): Promise<Queue> {
  const { properties, minConfidence = 0, verdict, after, limit } = choice;
  const { wikidata = verdict ? WikidataStatus.options : TO_REVIEW } = choice;
  const match = `MATCH (f:Fact) WHERE f.status = 'active' AND f.wikidata IN $wikidata AND f.confidence >= $least
    AND ${verdict ? 'f.verdict = $verdict' : 'f.verdict IS NULL'}`;
  const parameters = { wikidata, least: minConfidence, ...(verdict && { verdict }) };
  const counting = graph.select(
    `${match} RETURN f.property AS property, max(f.label) AS label, count(*) AS facts ORDER BY facts DESC, property`,
    parameters,
  ) as Promise<Queue['properties']>;
  const listing = graph.select(
    `${match} ${properties ? 'AND f.property IN $properties' : ''}
     ${after ? 'AND (f.confidence < $confidence OR (f.confidence = $confidence AND f.id > $id))' : ''}
     RETURN f.id AS id, f.confidence AS confidence ORDER BY confidence DESC, id LIMIT ${Math.trunc(limit)}`,
    { ...parameters, ...after, ...(properties && { properties }) },
  );
  const [counts, rows] = await Promise.all([counting, listing]);
  return {
    total: counts.reduce(
      (total, { property, facts }) => total + (properties?.includes(property) === false ? 0 : facts),
      0,
    ),
    properties: counts,
    facts: await graph.facts(rows.map(({ id }) => String(id))),
  };
}
