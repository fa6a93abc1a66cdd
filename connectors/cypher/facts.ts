import { FactNode, QualifierEdge, RelatedEdge } from '../../schemas/graph.js';
import type { FactDiff, SettledFact, StoredFact } from '../../src/graph/fact-diff.js';
import { termsOf, type StatedFact } from '../../src/graph/stated-facts.js';
import { TERM_KINDS } from '../../src/graph/terms.js';
import { assignments, columns, names, propertyMap } from './fragments.js';
import type { Transaction } from './store.js';
import { dropOrphans, putTerms, readTerms } from './terms.js';

const CHANGING = ['label', 'confidence', 'status', 'wikidata', 'violations'];
const BY_ID = 'MATCH (f:Fact {id: $id})';
const RELATED_BY_FACT = 'MATCH (:Entity {id: $subject})-[r:RELATED]->(:Entity) WHERE r.factId = $id';

const READ = `${BY_ID}-[:SUBJECT]->(s:Entity) RETURN ${columns('f', ['id', ...CHANGING])}, s.id AS subject`;
const CREATE = `MERGE (f:Fact {id: $id}) SET ${assignments('f', names(FactNode))}`;
const UPDATE = `${BY_ID} SET ${assignments('f', CHANGING)}`;
const DROP = `${BY_ID} DETACH DELETE f`;
const RELATE = `MATCH (s:Entity {id: $subject}), (v:Entity {id: $term})
  CREATE (s)-[:RELATED ${propertyMap(names(RelatedEdge))}]->(v)`;
const UPDATE_RELATED = `${RELATED_BY_FACT} SET ${assignments('r', ['label', 'confidence'])}`;
const UNRELATE = `${RELATED_BY_FACT} DELETE r`;

export function readFacts(tx: Transaction, ids: Iterable<string>): Promise<StoredFact[]> {
  const facts = [...ids].map((id) => ({ id }));
  return tx.each(READ, facts);
}

function valueEdges(facts: StatedFact[], kind: string): object[] {
  return facts
    .filter(({ value }) => value.kind === kind)
    .map(({ node, subject, value }) => ({
      ...node,
      factId: node.id,
      subject: subject.id,
      term: value.node.id,
    }));
}

function qualifierEdges(facts: StatedFact[], kind: string): object[] {
  return facts.flatMap(({ node, qualifiers }) =>
    qualifiers
      .filter(({ term }) => term.kind === kind)
      .map(({ property, label, term }) => ({ id: node.id, property, label, term: term.node.id })),
  );
}

async function createFacts(tx: Transaction, facts: SettledFact[]): Promise<void> {
  const link = (edge: string, kind: string): string =>
    `${BY_ID}, (t:${kind} {id: $term}) CREATE (f)-[:${edge}]->(t)`;
  const nodes = facts.map(({ node }) => node);
  const subjects = facts.map(({ node, subject }) => ({ id: node.id, term: subject.id }));
  await tx.each(CREATE, nodes);
  await tx.each(link('SUBJECT', 'Entity'), subjects);
  for (const kind of TERM_KINDS) {
    await tx.each(link('VALUE', kind), valueEdges(facts, kind));
    await tx.each(link(`QUALIFIER ${propertyMap(names(QualifierEdge))}`, kind), qualifierEdges(facts, kind));
  }
}

async function relabelQualifiers(tx: Transaction, facts: StatedFact[]): Promise<void> {
  for (const kind of TERM_KINDS) {
    await tx.each(
      `${BY_ID}-[q:QUALIFIER]->(:${kind}) WHERE q.property = $property AND q.label <> $label SET q.label = $label`,
      qualifierEdges(facts, kind),
    );
  }
}

/** The caller holds the facts' locks. */
export async function writeFacts(
  tx: Transaction,
  stated: Map<string, StatedFact>,
  diff: FactDiff,
): Promise<void> {
  const created = new Set(diff.created.map(({ node }) => node.id));
  const restated = [...stated.values()].filter(({ node }) => !created.has(node.id));
  const stillActive = diff.updated.filter(({ status }) => status === 'active');
  const droppedIds = diff.dropped.map(({ id }) => id);
  const released = await readTerms(tx, droppedIds);
  // One page must not delete a term as an orphan while another points a new fact at it.
  const contested = [...released, ...termsOf(diff.created).map(({ kind, node }) => ({ kind, id: node.id }))];
  for (const kind of TERM_KINDS) {
    const ids = contested.filter((term) => term.kind === kind).map(({ id }) => id);
    await tx.lock(kind, ids);
  }

  await putTerms(tx, termsOf(stated.values()));
  await createFacts(tx, diff.created);
  await relabelQualifiers(tx, restated);
  await tx.each(UPDATE, diff.updated);
  await tx.each(UPDATE_RELATED, stillActive);
  await tx.each(UNRELATE, diff.retracted);
  await tx.each(RELATE, valueEdges(diff.activated, 'Entity'));
  await tx.each(DROP, diff.dropped);
  await dropOrphans(tx, released);
}
