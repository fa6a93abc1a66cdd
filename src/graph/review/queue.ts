import { WikidataStatus } from '../../../schemas/fact.js';
import type { Verdict } from '../../../schemas/verdict.js';
import type { FactRecord, GraphBrowser } from '../../core/ports/graph.js';
import { inTeachingOrder, WORTH } from './teaching-order.js';

export const QUEUE_ORDERS = ['surest', 'teaching'] as const;
export type QueueOrder = (typeof QUEUE_ORDERS)[number];

const TO_REVIEW = WikidataStatus.options.filter((status) => status !== 'known');

/** However large the graph, the teaching order reads this many facts beyond its batch, and as many that have a verdict. */
const POOL = 300;

interface QueueChoice {
  order?: QueueOrder;
  wikidata?: WikidataStatus[];
  properties?: string[];
  minConfidence?: number;
  /** By default, the facts that have none. */
  verdict?: Verdict;
  /** Where the last batch of the surest ended. */
  after?: { confidence: number; id: string };
  /** The facts of the earlier batches in the teaching order, which each verdict changes. */
  shown?: string[];
  limit: number;
}

interface Queue {
  /** How many facts there are to the choice, and to each property of it. */
  total: number;
  properties: { property: string; label: string; facts: number }[];
  facts: FactRecord[];
}

/** Cypher that binds some facts as `f`, and ends in a condition. */
interface Match {
  match: string;
  parameters: Record<string, unknown>;
}

const idsOf = (rows: Record<string, unknown>[]): string[] => rows.map(({ id }) => String(id));

async function surest(
  graph: GraphBrowser,
  { match, parameters }: Match,
  { after, limit }: QueueChoice,
): Promise<FactRecord[]> {
  const rows = await graph.select(
    `${match} ${after ? 'AND (f.confidence < $confidence OR (f.confidence = $confidence AND f.id > $id))' : ''}
     RETURN f.id AS id, f.confidence AS confidence ORDER BY confidence DESC, id LIMIT ${Math.trunc(limit)}`,
    { ...parameters, ...after },
  );
  return graph.facts(idsOf(rows));
}

async function mostTeaching(
  graph: GraphBrowser,
  { match, parameters }: Match,
  { properties, shown = [], limit }: QueueChoice,
): Promise<FactRecord[]> {
  const [best, judged] = await Promise.all([
    graph.select(
      `${match} RETURN f.id AS id, ${WORTH} AS worth
       ORDER BY worth DESC, id LIMIT ${POOL + shown.length + Math.trunc(limit)}`,
      parameters,
    ),
    graph.select(
      `MATCH (f:Fact) WHERE f.verdict IS NOT NULL AND f.status = 'active' ${properties ? 'AND f.property IN $properties' : ''}
       RETURN f.id AS id, f.confidence AS confidence ORDER BY confidence, id LIMIT ${POOL}`,
      properties && { properties },
    ),
  ]);
  const worths = new Map(best.map(({ id, worth }) => [String(id), Number(worth)]));
  for (const id of shown) worths.delete(id);
  const pool = await graph.facts([...worths.keys()]);
  const seen = await graph.facts([...idsOf(judged), ...shown.slice(-POOL)].filter((id) => !worths.has(id)));
  const weighed = pool.map((fact) => ({ fact, worth: worths.get(fact.id)! }));
  return inTeachingOrder(weighed, seen).slice(0, limit);
}

export async function readQueue(graph: GraphBrowser, choice: QueueChoice): Promise<Queue> {
  const { order = 'surest', properties, minConfidence = 0, verdict } = choice;
  const { wikidata = verdict ? WikidataStatus.options : TO_REVIEW } = choice;
  const match = `MATCH (f:Fact) WHERE f.status = 'active' AND f.wikidata IN $wikidata AND f.confidence >= $least
    AND ${verdict ? 'f.verdict = $verdict' : 'f.verdict IS NULL'}`;
  const parameters = { wikidata, least: minConfidence, ...(verdict && { verdict }) };
  const counting = graph.select(
    `${match} RETURN f.property AS property, max(f.label) AS label, count(*) AS facts ORDER BY facts DESC, property`,
    parameters,
  ) as Promise<Queue['properties']>;
  const chosen = properties
    ? { match: `${match} AND f.property IN $properties`, parameters: { ...parameters, properties } }
    : { match, parameters };
  const listing = (order === 'surest' ? surest : mostTeaching)(graph, chosen, choice);
  const [counts, facts] = await Promise.all([counting, listing]);
  return {
    total: counts.reduce(
      (total, { property, facts }) => total + (properties?.includes(property) === false ? 0 : facts),
      0,
    ),
    properties: counts,
    facts,
  };
}

/** How many facts would wait in a queue, but for their verdicts. */
export async function countJudged(
  graph: GraphBrowser,
  { wikidata = TO_REVIEW, properties }: Pick<QueueChoice, 'wikidata' | 'properties'>,
): Promise<number> {
  const [row] = await graph.select(
    `MATCH (f:Fact) WHERE f.verdict IS NOT NULL AND f.status = 'active' AND f.wikidata IN $wikidata
     ${properties ? 'AND f.property IN $properties' : ''} RETURN count(*) AS facts`,
    { wikidata, ...(properties && { properties }) },
  );
  return Number(row?.facts);
}
