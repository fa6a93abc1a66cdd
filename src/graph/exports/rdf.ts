import { DataFactory, Writer, type Literal, type NamedNode, type Quad } from 'n3';
import type { Fact } from '../../../schemas/fact.js';
import { JULIAN, type TimeValue, type Value } from '../../../schemas/value.js';
import { referenceProperty, revisionUrl } from '../browse/revision-url.js';
import type { Named } from '../joins/entity-values.js';
import { digest, isLocal, valueKey } from '../../core/identity.js';
import { isWikidataProperty } from '../../core/relations.js';
import { dayToDate, daySpan, isUnknownEnd, PRECISION, timeParts } from '../../core/time.js';

type Namespace = (name: string) => NamedNode;

const within =
  (base: string): Namespace =>
  (name) =>
    DataFactory.namedNode(base + encodeURIComponent(name));
const literal = (text: string, type?: NamedNode): Literal => DataFactory.literal(text, type);
const english = (text: string): Literal => DataFactory.literal(text, 'en');

const wd = within('http://www.wikidata.org/entity/');
const prop =
  (path: string): Namespace =>
  (id) =>
    within((isWikidataProperty(id) ? 'http://www.wikidata.org/prop/' : 'urn:factstream:prop:') + path)(id);
const [p, wdt, pr] = [prop(''), prop('direct/'), prop('reference/')];
const wikibase = within('http://wikiba.se/ontology#');
const xsd = within('http://www.w3.org/2001/XMLSchema#');
const TYPE = within('http://www.w3.org/1999/02/22-rdf-syntax-ns#')('type');
const LABEL = within('http://www.w3.org/2000/01/rdf-schema#')('label');
const SAME_AS = within('http://www.w3.org/2002/07/owl#')('sameAs');
const DERIVED = within('http://www.w3.org/ns/prov#')('wasDerivedFrom');
/** Statements, references and bare names are not Wikidata's, so they stay out of its namespaces. */
const own = (kind: string): Namespace => within(`urn:factstream:${kind}:`);

const entity = (id: string): NamedNode =>
  /^Q\d+$/.test(id) ? wd(id) : isLocal(id) ? own('name')(digest(id)) : own('entity')(id);

/** As Wikidata's own RDF has it: Gregorian, with a year 0, and with the first month or day where one is unknown. */
function dateTime(value: TimeValue): Literal {
  const { year, month, day } = timeParts(value);
  const exact = value.precision >= PRECISION.day && Math.abs(year) < 10_000 && dayToDate(daySpan(value)[0]);
  const parts = exact
    ? [exact.getUTCFullYear(), exact.getUTCMonth() + 1, exact.getUTCDate()]
    : [year < 0 && value.precision >= PRECISION.year ? year + 1 : year, month || 1, day || 1];
  const text = parts
    .map((part, i) => `${part < 0 ? '-' : ''}${String(Math.abs(part)).padStart(i ? 2 : 4, '0')}`)
    .join('-');
  return literal(`${text}T00:00:00Z`, xsd('dateTime'));
}

function simpleValue(value: Value): NamedNode | Literal {
  switch (value.type) {
    case 'entity':
      return entity(value.id);
    case 'time':
      return dateTime(value);
    case 'quantity':
      return literal(value.amount, xsd('decimal'));
    case 'string':
      return literal(value.value);
  }
}

type Said = [predicate: NamedNode, object: NamedNode | Literal];

/** What a time's or a quantity's full value node says. */
function fullValue(value: Value): Said[] {
  if (value.type === 'quantity')
    return [
      [TYPE, wikibase('QuantityValue')],
      [wikibase('quantityAmount'), simpleValue(value)],
      [wikibase('quantityUnit'), wd(value.unit === '1' ? 'Q199' : value.unit)],
    ];
  if (value.type !== 'time') return [];
  return [
    [TYPE, wikibase('TimeValue')],
    [wikibase('timeValue'), simpleValue(value)],
    [wikibase('timePrecision'), literal(String(value.precision), xsd('integer'))],
    [wikibase('timeCalendarModel'), value.calendarmodel ? DataFactory.namedNode(JULIAN) : wd('Q1985727')],
  ];
}

function quadsOf(fact: Fact): Quad[] {
  const quads: Quad[] = [];
  const say = (about: NamedNode, ...said: Said[]): void => {
    quads.push(...said.map(([predicate, object]) => DataFactory.quad(about, predicate, object)));
  };
  const [subject, statement, isRejected] = [
    entity(fact.subject.id),
    own('fact')(fact.id),
    fact.verdict === 'rejected',
  ];
  // An item that the knowledge base lacks has its id for a label.
  const name = ({ id, label = id, canonical = id }: Named): void => {
    if (label !== id) say(entity(id), [LABEL, english(label)]);
    if (canonical !== id) say(entity(id), [SAME_AS, entity(canonical)]);
  };
  const snak = (
    { property, value }: { property: string; value: Value },
    place: 'statement' | 'qualifier',
  ): void => {
    const [node, details] = [own('value')(digest(valueKey(value))), fullValue(value)];
    const simple = isUnknownEnd({ property, value }) ? own('unknown')(fact.id) : simpleValue(value);
    say(statement, [prop(`${place}/`)(property), simple]);
    if (details.length) say(statement, [prop(`${place}/value/`)(property), node]);
    say(node, ...details);
    if (value.type === 'entity') name(value);
  };

  name(fact.subject);
  say(subject, [p(fact.property), statement]);
  if (!isRejected) {
    say(subject, [wdt(fact.property), simpleValue(fact.value)]);
    say(statement, [TYPE, wikibase('BestRank')]);
  }
  say(
    statement,
    [TYPE, wikibase('Statement')],
    [wikibase('rank'), wikibase(isRejected ? 'DeprecatedRank' : 'NormalRank')],
    [own('term')('confidence'), literal(fact.confidence.toFixed(3), xsd('decimal'))],
    [own('term')('wikidata'), literal(fact.wikidata)],
  );
  if (fact.inferred) say(statement, [own('term')('inferred'), literal('true', xsd('boolean'))]);
  if (fact.verdict) say(statement, [own('term')('verdict'), literal(fact.verdict)]);
  snak(fact, 'statement');
  for (const qualifier of fact.qualifiers) snak(qualifier, 'qualifier');
  for (const evidence of fact.evidence) {
    const [reference, link] = [own('reference')(digest(JSON.stringify(evidence))), revisionUrl(evidence)];
    say(statement, [DERIVED, reference]);
    say(reference, [TYPE, wikibase('Reference')], [pr('P1683'), english(evidence.sentences.join(' '))]);
    if (link) say(reference, [pr(referenceProperty(link)), DataFactory.namedNode(link)]);
  }
  return quads;
}

const writer = new Writer({ format: 'N-Triples' });

/** A fact in Wikidata's statement model, as N-Triples, which any reader of Turtle takes too. */
export const rdfOf = (fact: Fact): string => writer.quadsToString(quadsOf(fact)).trimEnd();
