import { UsageError } from '../../core/ports/errors.js';
import { notRejected } from './not-rejected.js';

export interface Recipe {
  name: string;
  question: string;
  note?: string;
  /** Examples, from the sample wiki. A parameter's name implies its type: see `parametersFor`. */
  parameters: Record<string, string | number>;
  cypher: string;
}

const STANDS = notRejected('f');
/** Binds `thing` to the canonical id of each entity with that label. */
const thingCalled = (parameter: string): string =>
  `MATCH (n:Entity {label: $${parameter}}) WITH DISTINCT n.canonical AS thing`;
const isCalled = (variable: string, parameter: string): string =>
  `(${variable}.label = $${parameter} OR $${parameter} IN ${variable}.aliases)`;
/** Of the edges between entities, only the typed ones have `ended`. */
const areTyped = (...edges: string[]): string =>
  edges.map((edge) => `${edge}.ended IS NOT NULL`).join(' AND ');
const ENDS = `${isCalled('a', 'one')} AND ${isCalled('b', 'other')}`;
const VALUE = 'coalesce(v.name, v.label)';
const SUREST = 'It gives the 100 surest. `export --wikidata-status` gives them all.';

/** Each is in the Cypher that both stores read. */
export const RECIPES: Recipe[] = [
  {
    name: 'about',
    question: 'What is known of someone, and from which sentence?',
    parameters: { name: 'Tove Noluster' },
    cypher: `${thingCalled('name')}
MATCH (:Entity {canonical: thing})<-[:SUBJECT]-(f:Fact)-[:VALUE]->(v),
      (f)<-[:SUPPORTS]-(e:Evidence)-[:ON_PAGE]->(p:Page)
WHERE e.live AND ${STANDS}
RETURN f.label AS property, ${VALUE} AS value, f.confidence AS confidence, f.verdict AS verdict,
       p.title AS page, e.text AS sentence
ORDER BY property, value, page`,
  },
  {
    name: 'summary',
    question: 'What do all pages together say of someone?',
    parameters: { name: 'Tove Noluster' },
    cypher: `${thingCalled('name')}
MATCH (s:Entity {canonical: thing})<-[:SUBJECT]-(f:Fact {status: 'active'})-[:VALUE]->(v) WHERE ${STANDS}
OPTIONAL MATCH (f)-[q:QUALIFIER]->(x)
RETURN s.name AS subject, f.label AS property, ${VALUE} AS value, max(f.confidence) AS confidence,
       coalesce(collect(DISTINCT CASE WHEN x.id IS NOT NULL THEN q.label + ': ' + coalesce(x.name, x.label) END), []) AS qualifiers
ORDER BY subject, property, value`,
  },
  {
    name: 'now',
    question: 'Who or what is it now?',
    note: 'It takes the open term that is known to hold latest. `P169` gives a chief executive.',
    parameters: { name: 'Tove Noluster', property: 'P108' },
    cypher: `MATCH (s:Entity)-[r]->(v:Entity)
WHERE ${isCalled('s', 'name')} AND r.property = $property AND r.ended = false
WITH s.name AS subject, s.id AS id, max(r.asOf) AS latest, collect({value: v.name, since: r.since, asOf: r.asOf}) AS terms
UNWIND terms AS term
WITH subject, latest, term WHERE latest IS NULL OR term.asOf = latest
RETURN subject, term.value AS value, term.since AS since, term.asOf AS asOf
ORDER BY subject, value`,
  },
  {
    name: 'history',
    question: 'Who or what was it before?',
    parameters: { name: 'Tove Noluster', property: 'P108' },
    cypher: `MATCH (s:Entity)-[r]->(v:Entity)
WHERE ${isCalled('s', 'name')} AND r.property = $property AND ${areTyped('r')}
RETURN s.name AS subject, v.name AS value, r.since AS since, r.until AS until, r.ended AS ended, r.asOf AS asOf
ORDER BY subject, ended DESC, coalesce(since, asOf), value`,
  },
  {
    name: 'in-office',
    question: 'Who held an office on a date, and after whom?',
    note:
      'One page may say "from 2006" and another "2006 to 2010". Those are two facts, and the first alone would put its ' +
      'subject in office in 2012. So a term takes its dates and its predecessor from all the facts whose start agrees with its own, ' +
      'or else its end from an "until 2010". A term with no start date or no end date is open on that side. One with neither, or that has ended at an unknown time, is only in the next recipe.',
    parameters: { office: 'Mayor of Corvane', day: '1884-06-01' },
    cypher: `${thingCalled('office')}
MATCH (s:Entity)<-[:SUBJECT]-(f:Fact {property: 'P39', status: 'active'})-[:VALUE]->(:Entity {canonical: thing})
WHERE (f.startEarliest IS NOT NULL OR f.endLatest IS NOT NULL) AND ${STANDS}
WITH DISTINCT s.canonical AS id, s.name AS holder, f, thing
MATCH (:Entity {canonical: id})<-[:SUBJECT]-(same:Fact {property: 'P39', status: 'active'})
WHERE (same.id = f.id OR (same.startEarliest <= f.startLatest AND f.startEarliest <= same.startLatest))
  AND ${notRejected('same')}
WITH DISTINCT id, holder, f, thing, same
MATCH (same)-[:VALUE]->(:Entity {canonical: thing})
OPTIONAL MATCH (same)-[:QUALIFIER {property: 'P1365'}]->(before:Entity)
OPTIONAL MATCH (same)-[:QUALIFIER {property: 'P582'}]->(ended:Literal)
WITH id, holder, f.id AS fact, max(same.startEarliest) AS since, max(before.name) AS predecessor,
     max(same.endEarliest) AS soonest, min(same.endLatest) AS finest, max(same.endLatest) AS latest,
     max(CASE WHEN ended.id IS NULL THEN 0 ELSE 1 END) AS over
WITH id, holder, collect({since: since, predecessor: predecessor, soonest: soonest, over: over,
                          until: CASE WHEN soonest <= finest THEN finest ELSE latest END}) AS terms
UNWIND terms AS term
UNWIND terms AS other
WITH id, holder, term.since AS since, term.until AS stated, term.predecessor AS predecessor, term.over AS over,
     min(CASE WHEN other.since IS NULL AND other.until >= term.since THEN other.until END) AS next,
     count(CASE WHEN other.since <= term.until AND (other.until IS NULL OR other.until >= term.soonest) THEN 1 END) AS dated
WHERE since <= date($day) OR (since IS NULL AND dated = 0)
WITH DISTINCT id, holder, since, coalesce(stated, next) AS until, predecessor, over
WHERE (until IS NULL AND over = 0) OR until >= date($day)
WITH DISTINCT id, holder, since, until, predecessor
RETURN holder, since, until, predecessor
ORDER BY since, holder`,
  },
  {
    name: 'succession',
    question: 'Who has held an office, in order?',
    note: 'A term with no start is placed by its end, and one with neither comes last. A fact that only says less of a term adds no row.',
    parameters: { office: 'Mayor of Corvane' },
    cypher: `${thingCalled('office')}
MATCH (s:Entity)<-[:SUBJECT]-(f:Fact {property: 'P39', status: 'active'})-[:VALUE]->(:Entity {canonical: thing})
WHERE ${STANDS}
OPTIONAL MATCH (f)-[:QUALIFIER {property: 'P580'}]->(began:Literal)
OPTIONAL MATCH (f)-[:QUALIFIER {property: 'P582'}]->(ended:Literal)
WITH s.canonical AS id, s.name AS holder, began.year AS since, CASE WHEN began.year IS NULL THEN ended.year END AS onlyEnd,
     max(ended.year) AS until
WITH id, holder, collect({since: since, until: until}) AS terms
UNWIND terms AS term
UNWIND terms AS other
WITH id, holder, term.since AS since, term.until AS stated, count(*) AS readings,
     min(CASE WHEN other.since IS NULL AND other.until >= term.since THEN other.until END) AS next,
     count(CASE WHEN other.since <= term.until AND (other.until IS NULL OR other.until >= term.until) THEN 1 END) AS dated
WHERE since IS NOT NULL OR (stated IS NOT NULL AND dated = 0) OR readings = 1
RETURN holder, since, coalesce(stated, next) AS until
ORDER BY coalesce(since, until), until, holder`,
  },
  {
    name: 'alumni',
    question: 'Who took a degree at a school?',
    parameters: { school: 'Oskerry Conservatory' },
    cypher: `${thingCalled('school')}
MATCH (s:Entity)<-[:SUBJECT]-(f:Fact {property: 'P69', status: 'active'})-[:VALUE]->(:Entity {canonical: thing}),
      (f)-[:QUALIFIER {property: 'P512'}]->(d:Entity)
WHERE ${STANDS}
OPTIONAL MATCH (f)-[:QUALIFIER {property: 'P582'}]->(ended:Literal)
WITH s.canonical AS id, s.name AS person, d.name AS degree, max(ended.year) AS year
RETURN person, degree, year
ORDER BY person, degree`,
  },
  {
    name: 'born-between',
    question: 'Who was born in a span of years?',
    parameters: { first: 1880, last: 1889 },
    cypher: `MATCH (s:Entity)<-[:SUBJECT]-(f:Fact {property: 'P569', status: 'active'})-[:VALUE]->(t:Literal)
WHERE t.year >= $first AND t.year <= $last AND ${STANDS}
WITH s.canonical AS id, s.name AS person, t.year AS year, max(t.label) AS born
RETURN person, born
ORDER BY year, born, person`,
  },
  {
    name: 'in-common',
    question: 'What do two people have in common?',
    parameters: { one: 'Tove Noluster', other: 'Maren Grenivar' },
    cypher: `MATCH (a:Entity)-[r]->(x:Entity)<-[s]-(b:Entity)
WHERE ${ENDS} AND ${areTyped('r', 's')}
RETURN DISTINCT r.label AS first, x.name AS shared, s.label AS second
ORDER BY shared, first, second`,
  },
  {
    name: 'paths',
    question: 'Which paths lead from one person to another?',
    note: "It gives up to 20 of each length, to four steps. For longer ones, use your store's own [shortest path](graph.md#dialects).",
    parameters: { one: 'Tove Noluster', other: 'Maren Grenivar' },
    cypher: `MATCH (a:Entity)-[r]-(b:Entity)
WHERE ${ENDS} AND ${areTyped('r')}
RETURN DISTINCT 1 AS steps, a.name + ' – ' + b.name AS path LIMIT 20
UNION ALL
MATCH (a:Entity)-[r]-(x:Entity)-[s]-(b:Entity)
WHERE ${ENDS} AND ${areTyped('r', 's')}
RETURN DISTINCT 2 AS steps, a.name + ' – ' + x.name + ' – ' + b.name AS path LIMIT 20
UNION ALL
MATCH (a:Entity)-[r]-(x:Entity)-[s]-(y:Entity)-[t]-(b:Entity)
WHERE ${ENDS} AND ${areTyped('r', 's', 't')}
  AND x.id <> b.id AND y.id <> a.id
RETURN DISTINCT 3 AS steps, a.name + ' – ' + x.name + ' – ' + y.name + ' – ' + b.name AS path LIMIT 20
UNION ALL
MATCH (a:Entity)-[r]-(x:Entity) WHERE ${isCalled('a', 'one')} AND ${areTyped('r')}
WITH DISTINCT a, x
MATCH (x)-[s]-(y:Entity) WHERE ${areTyped('s')}
WITH a, y, min(x.name) AS via
MATCH (b:Entity)-[t]-(z:Entity)-[u]-(y)
WHERE ${isCalled('b', 'other')} AND ${areTyped('t', 'u')}
  AND y.id <> a.id AND y.id <> b.id AND z.id <> a.id AND z.name <> via AND via <> b.name
RETURN DISTINCT 4 AS steps, a.name + ' – ' + via + ' – ' + y.name + ' – ' + z.name + ' – ' + b.name AS path LIMIT 20`,
  },
  {
    name: 'as-of',
    question: 'What did the graph hold of someone at a past time?',
    note:
      'The time is that of the write, and not that of the edit. With no zone it is in UTC, and a date alone is the start of that day. ' +
      'In a query of your own, write it as the example does: times are compared as text, and `date` refuses other forms. A page keeps its last 200 pieces of retired evidence.',
    parameters: { name: 'Tove Noluster', time: '2030-01-01T00:00:00.000Z' },
    cypher: `${thingCalled('name')}
MATCH (:Entity {canonical: thing})<-[:SUBJECT]-(f:Fact)-[:VALUE]->(v), (f)<-[:SUPPORTS]-(e:Evidence)
WHERE date(left($time, 10)) IS NOT NULL AND e.addedAt <= $time AND (e.live OR e.removedAt > $time)
  AND ${STANDS}
RETURN DISTINCT f.label AS property, ${VALUE} AS value, f.status AS now
ORDER BY property, value, now`,
  },
  {
    name: 'edit',
    question: 'What did an edit change?',
    note: 'It lists the sentences that the revision brought or took, each with its fact.',
    parameters: { title: 'Tove Noluster', revision: '1125' },
    cypher: `MATCH (:Page {title: $title})<-[:ON_PAGE]-(e:Evidence)-[:SUPPORTS]->(f:Fact)-[:VALUE]->(v)
WHERE (e.addedBy = $revision OR e.removedBy = $revision) AND ${STANDS}
RETURN CASE WHEN e.addedBy = $revision THEN 'added' ELSE 'removed' END AS change,
       f.label AS property, ${VALUE} AS value, e.text AS sentence
ORDER BY change, property, value`,
  },
  {
    name: 'retracted',
    question: 'What was retracted lately, and why?',
    parameters: {},
    cypher: `MATCH (e:Evidence)-[:SUPPORTS]->(f:Fact {status: 'retracted'})-[:SUBJECT]->(s:Entity), (f)-[:VALUE]->(v)
WHERE ${STANDS}
RETURN s.name AS subject, f.label AS property, ${VALUE} AS value, e.removedReason AS reason, e.removedAt AS removed
ORDER BY removed DESC, subject, property
LIMIT 100`,
  },
  {
    name: 'missing',
    question: 'Which facts does Wikidata lack, and which sentences state them?',
    note: SUREST,
    parameters: { property: 'P69', confidence: 0.8 },
    cypher: `MATCH (s:Entity)<-[:SUBJECT]-(f:Fact {property: $property, status: 'active', wikidata: 'missing'})-[:VALUE]->(v),
      (f)<-[:SUPPORTS]-(e:Evidence)
WHERE e.live AND f.confidence >= $confidence AND ${STANDS}
RETURN s.name AS subject, ${VALUE} AS value, f.confidence AS confidence, e.text AS sentence, e.url AS url
ORDER BY confidence DESC, subject
LIMIT 100`,
  },
  {
    name: 'conflicts',
    question: 'Where does the text contradict Wikidata?',
    note: SUREST,
    parameters: {},
    cypher: `MATCH (s:Entity)<-[:SUBJECT]-(f:Fact {status: 'active', wikidata: 'conflicts'})-[:VALUE]->(v),
      (f)<-[:SUPPORTS]-(e:Evidence)
WHERE e.live AND ${STANDS}
RETURN s.name AS subject, f.label AS property, ${VALUE} AS value, f.confidence AS confidence, e.text AS sentence
ORDER BY confidence DESC, subject
LIMIT 100`,
  },
  {
    name: 'corroborated',
    question: 'Which facts do the most pages state?',
    parameters: {},
    cypher: `MATCH (s:Entity)<-[:SUBJECT]-(f:Fact)-[:VALUE]->(v), (f)<-[:SUPPORTS]-(e:Evidence)-[:ON_PAGE]->(p:Page)
WHERE e.live AND ${STANDS}
WITH s.canonical AS id, s.name AS subject, f.label AS property, coalesce(v.canonical, v.id) AS term,
     ${VALUE} AS value, count(DISTINCT p.id) AS pages
WHERE pages > 1
RETURN subject, property, value, pages
ORDER BY pages DESC, subject, property
LIMIT 100`,
  },
  {
    name: 'properties',
    question: 'How many facts has each property, and how many are new to Wikidata?',
    parameters: {},
    cypher: `MATCH (f:Fact {status: 'active'})
WHERE ${STANDS}
RETURN f.property AS property, f.label AS label, count(*) AS facts,
       count(CASE WHEN f.wikidata = 'missing' THEN 1 END) AS missing
ORDER BY facts DESC, property`,
  },
];

export function recipeNamed(name: string): Recipe {
  const recipe = RECIPES.find((one) => one.name === name.trim().toLowerCase());
  if (!recipe) throw new UsageError(`--recipe must be one of ${RECIPES.map(({ name }) => name).join(', ')}`);
  return recipe;
}

/** The text of `docs/cookbook.md`. */
export function cookbookMarkdown(): string {
  const sections = RECIPES.map(({ name, question, note, parameters, cypher }) => {
    const flags = Object.entries(parameters).map(
      ([name, value]) => ` --param '${name}=${JSON.stringify(value)}'`,
    );
    return [
      `## ${question}`,
      note ?? [],
      `\`\`\`cypher\n${cypher}\n\`\`\``,
      `\`factstream query --recipe ${name}${flags.join('')}\``,
    ]
      .flat()
      .join('\n\n');
  });
  const opening =
    'Each query runs on both stores, and is at hand in the web page. The examples are of the sample wiki, which ' +
    '`npm start` builds.\nThey find things by name; where names repeat, or the graph is large, match on `canonical`. None shows a rejected fact.';
  return `${['# Cypher cookbook', opening, ...sections].join('\n\n')}\n`;
}
