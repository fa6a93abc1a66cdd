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
const SUREST = 'It gives the 100 surest. `export --wikidata-status` gives them all.';

/** Each is in the Cypher that both stores read. */
export const RECIPES: Recipe[] = [
  {
    name: 'about',
    question: 'What is known of someone, and from which sentence?',
    parameters: { name: 'Tove Noluster' },
    cypher: `MATCH (:Entity {label: $name})<-[:SUBJECT]-(f:Fact)-[:VALUE]->(v),
      (f)<-[:SUPPORTS]-(e:Evidence)-[:ON_PAGE]->(p:Page)
WHERE e.live AND ${STANDS}
RETURN f.label AS property, v.label AS value, f.confidence AS confidence, f.verdict AS verdict,
       p.title AS page, e.text AS sentence
ORDER BY property, value, page`,
  },
  {
    name: 'in-office',
    question: 'Who held an office on a date, and after whom?',
    note:
      'One page may say "from 2006" and another "2006 to 2010". Those are two facts, and the first alone would put its ' +
      'subject in office in 2012. So a term takes its dates and its predecessor from all the facts whose start agrees with its own, ' +
      'or else its end from an "until 2010". A term with no start date or no end date is open on that side. One with neither, or that has ended at an unknown time, is only in the next recipe.',
    parameters: { office: 'Mayor of Corvane', day: '1884-06-01' },
    cypher: `MATCH (s:Entity)<-[:SUBJECT]-(f:Fact {property: 'P39', status: 'active'})-[:VALUE]->(o:Entity {label: $office})
WHERE (f.startEarliest IS NOT NULL OR f.endLatest IS NOT NULL) AND ${STANDS}
WITH DISTINCT s, f, o
MATCH (s)<-[:SUBJECT]-(same:Fact {property: 'P39', status: 'active'})
WHERE (same.id = f.id OR (same.startEarliest <= f.startLatest AND f.startEarliest <= same.startLatest))
  AND ${notRejected('same')}
WITH DISTINCT s, f, o, same
MATCH (same)-[:VALUE]->(o)
OPTIONAL MATCH (same)-[:QUALIFIER {property: 'P1365'}]->(before:Entity)
OPTIONAL MATCH (same)-[:QUALIFIER {property: 'P582'}]->(ended:Literal)
WITH s.id AS id, s.label AS holder, f.id AS fact, max(same.startEarliest) AS since, max(before.label) AS predecessor,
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
    cypher: `MATCH (s:Entity)<-[:SUBJECT]-(f:Fact {property: 'P39', status: 'active'})-[:VALUE]->(:Entity {label: $office})
WHERE ${STANDS}
OPTIONAL MATCH (f)-[:QUALIFIER {property: 'P580'}]->(began:Literal)
OPTIONAL MATCH (f)-[:QUALIFIER {property: 'P582'}]->(ended:Literal)
WITH s.id AS id, s.label AS holder, began.year AS since, CASE WHEN began.year IS NULL THEN ended.year END AS onlyEnd,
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
    cypher: `MATCH (s:Entity)<-[:SUBJECT]-(f:Fact {property: 'P69', status: 'active'})-[:VALUE]->(:Entity {label: $school}),
      (f)-[:QUALIFIER {property: 'P512'}]->(d:Entity)
WHERE ${STANDS}
OPTIONAL MATCH (f)-[:QUALIFIER {property: 'P582'}]->(ended:Literal)
WITH s.id AS id, s.label AS person, d.label AS degree, max(ended.year) AS year
RETURN person, degree, year
ORDER BY person, degree`,
  },
  {
    name: 'born-between',
    question: 'Who was born in a span of years?',
    parameters: { first: 1880, last: 1889 },
    cypher: `MATCH (s:Entity)<-[:SUBJECT]-(f:Fact {property: 'P569', status: 'active'})-[:VALUE]->(t:Literal)
WHERE t.year >= $first AND t.year <= $last AND ${STANDS}
WITH s.id AS id, s.label AS person, t.year AS year, max(t.label) AS born
RETURN person, born
ORDER BY year, born, person`,
  },
  {
    name: 'in-common',
    question: 'What do two people have in common?',
    parameters: { one: 'Tove Noluster', other: 'Maren Grenivar' },
    cypher: `MATCH (:Entity {label: $one})-[a:RELATED]->(shared:Entity)<-[b:RELATED]-(:Entity {label: $other})
RETURN DISTINCT a.label AS first, shared.label AS shared, b.label AS second
ORDER BY shared, first, second`,
  },
  {
    name: 'paths',
    question: 'Which paths lead from one person to another?',
    note: "It gives up to 20 of each length, to four steps. For longer ones, use your store's own [shortest path](graph.md#dialects).",
    parameters: { one: 'Tove Noluster', other: 'Maren Grenivar' },
    cypher: `MATCH (a:Entity {label: $one})-[:RELATED]-(b:Entity {label: $other})
RETURN DISTINCT 1 AS steps, a.label + ' – ' + b.label AS path LIMIT 20
UNION ALL
MATCH (a:Entity {label: $one})-[:RELATED]-(x:Entity)-[:RELATED]-(b:Entity {label: $other})
RETURN DISTINCT 2 AS steps, a.label + ' – ' + x.label + ' – ' + b.label AS path LIMIT 20
UNION ALL
MATCH (a:Entity {label: $one})-[:RELATED]-(x:Entity)-[:RELATED]-(y:Entity)-[:RELATED]-(b:Entity {label: $other})
WHERE x.id <> b.id AND y.id <> a.id
RETURN DISTINCT 3 AS steps, a.label + ' – ' + x.label + ' – ' + y.label + ' – ' + b.label AS path LIMIT 20
UNION ALL
MATCH (a:Entity {label: $one})-[:RELATED]-(x:Entity)
WITH DISTINCT a, x
MATCH (x)-[:RELATED]-(y:Entity)
WITH a, y, min(x.label) AS via
MATCH (b:Entity {label: $other})-[:RELATED]-(z:Entity)-[:RELATED]-(y)
WHERE y.id <> a.id AND y.id <> b.id AND z.id <> a.id AND z.label <> via AND via <> b.label
RETURN DISTINCT 4 AS steps, a.label + ' – ' + via + ' – ' + y.label + ' – ' + z.label + ' – ' + b.label AS path LIMIT 20`,
  },
  {
    name: 'as-of',
    question: 'What did the graph hold of someone at a past time?',
    note:
      'The time is that of the write, and not that of the edit. With no zone it is in UTC, and a date alone is the start of that day. ' +
      'In a query of your own, write it as the example does: times are compared as text, and `date` refuses other forms. A page keeps its last 200 pieces of retired evidence.',
    parameters: { name: 'Tove Noluster', time: '2030-01-01T00:00:00.000Z' },
    cypher: `MATCH (:Entity {label: $name})<-[:SUBJECT]-(f:Fact)-[:VALUE]->(v), (f)<-[:SUPPORTS]-(e:Evidence)
WHERE date(left($time, 10)) IS NOT NULL AND e.addedAt <= $time AND (e.live OR e.removedAt > $time)
  AND ${STANDS}
RETURN DISTINCT f.label AS property, v.label AS value, f.status AS now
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
       f.label AS property, v.label AS value, e.text AS sentence
ORDER BY change, property, value`,
  },
  {
    name: 'retracted',
    question: 'What was retracted lately, and why?',
    parameters: {},
    cypher: `MATCH (e:Evidence)-[:SUPPORTS]->(f:Fact {status: 'retracted'})-[:SUBJECT]->(s:Entity), (f)-[:VALUE]->(v)
WHERE ${STANDS}
RETURN s.label AS subject, f.label AS property, v.label AS value, e.removedReason AS reason, e.removedAt AS removed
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
RETURN s.label AS subject, v.label AS value, f.confidence AS confidence, e.text AS sentence, e.url AS url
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
RETURN s.label AS subject, f.label AS property, v.label AS value, f.confidence AS confidence, e.text AS sentence
ORDER BY confidence DESC, subject
LIMIT 100`,
  },
  {
    name: 'corroborated',
    question: 'Which facts do the most pages state?',
    parameters: {},
    cypher: `MATCH (f:Fact)<-[:SUPPORTS]-(e:Evidence)-[:ON_PAGE]->(p:Page)
WHERE e.live AND ${STANDS}
WITH f, count(DISTINCT p.id) AS pages
WHERE pages > 1
MATCH (s:Entity)<-[:SUBJECT]-(f)-[:VALUE]->(v)
RETURN s.label AS subject, f.label AS property, v.label AS value, pages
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
    '`npm start` builds.\nThey find things by `label`; where names repeat, or the graph is large, match on `id`. None shows a rejected fact.';
  return `${['# Cypher cookbook', opening, ...sections].join('\n\n')}\n`;
}
