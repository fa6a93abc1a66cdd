import type { GraphBrowser } from '../../core/ports/graph.js';
import type { Recipe } from './cookbook.js';
import { notRejected } from './not-rejected.js';

const STANDS = `f.status = 'active' AND ${notRejected('f')}`;
/** An example is the commonest value among this many facts, so that finding it costs little in a large graph. */
const SAMPLE = 2000;

const commonest = (match: string, label: string, name: string): string =>
  `${match} WITH ${label} AS ${name} LIMIT ${SAMPLE}
   WITH ${name}, count(*) AS facts RETURN ${name} ORDER BY facts DESC, ${name} LIMIT 1`;

const SOMEONE = commonest(`MATCH (s:Entity)<-[:SUBJECT]-(f:Fact) WHERE ${STANDS}`, 's.label', 'name');
const TWO_WITH_A_TIE = `MATCH (a:Entity)-[:RELATED]->(:Entity)<-[:RELATED]-(b:Entity) WHERE a.label < b.label
  RETURN a.label AS one, b.label AS other LIMIT 1`;
const TERMS = `MATCH (f:Fact {property: 'P39'})-[:VALUE]->(o:Entity) WHERE ${STANDS}`;

/** By the names of a recipe's parameters: queries, of which the first that has a row gives their values. */
const FINDERS: Record<string, string[]> = {
  name: [SOMEONE],
  'name time': [SOMEONE],
  'name property': [
    `MATCH (s:Entity)<-[:SUBJECT]-(f:Fact)-[:VALUE]->(:Entity) WHERE ${STANDS}
     OPTIONAL MATCH (f)-[q:QUALIFIER {property: 'P582'}]->()
     WITH s.name AS name, f.property AS property, q.property AS ended LIMIT ${SAMPLE}
     WITH name, property, count(ended) AS ended, count(*) AS facts
     RETURN name, property ORDER BY ended, facts DESC, name, property LIMIT 1`,
  ],
  'office day': ['startLatest', 'endEarliest'].map(
    (day) => `${TERMS} AND f.${day} IS NOT NULL RETURN o.label AS office, f.${day} AS day LIMIT 1`,
  ),
  office: [commonest(TERMS, 'o.label', 'office')],
  school: [
    commonest(
      `MATCH (:Entity)<-[:QUALIFIER {property: 'P512'}]-(f:Fact {property: 'P69'})-[:VALUE]->(o:Entity) WHERE ${STANDS}`,
      'o.label',
      'school',
    ),
  ],
  'first last': [
    `MATCH (f:Fact {property: 'P569'})-[:VALUE]->(t:Literal) WHERE ${STANDS} AND t.year IS NOT NULL
     RETURN t.year - 5 AS first, t.year + 5 AS last LIMIT 1`,
  ],
  'one other': [
    TWO_WITH_A_TIE,
    'MATCH (a:Entity)-[:RELATED]->(b:Entity) RETURN a.label AS one, b.label AS other LIMIT 1',
  ],
  'title revision': ['removedBy', 'addedBy'].map(
    (revision) => `MATCH (p:Page)<-[:ON_PAGE]-(e:Evidence)-[:SUPPORTS]->(f:Fact)
      WHERE e.${revision} IS NOT NULL AND p.title IS NOT NULL AND ${notRejected('f')}
      RETURN p.title AS title, e.${revision} AS revision LIMIT 1`,
  ),
  'property confidence': [
    `MATCH (f:Fact {wikidata: 'missing'}) WHERE ${STANDS}
     RETURN f.property AS property, floor(f.confidence * 10) / 10 AS confidence LIMIT 1`,
  ],
};

/** Values with which a recipe finds something in this graph, if the graph has any. */
export async function examplesFor(
  graph: GraphBrowser,
  { parameters }: Recipe,
): Promise<Recipe['parameters'] | undefined> {
  if (!Object.keys(parameters).length) return {};
  const now = 'time' in parameters && { time: new Date().toISOString() };
  for (const finder of FINDERS[Object.keys(parameters).join(' ')] ?? []) {
    const [row] = await graph.select(finder);
    if (row) return { ...(row as Recipe['parameters']), ...now };
  }
  return undefined;
}
