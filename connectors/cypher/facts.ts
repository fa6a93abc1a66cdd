import { FactNode, QualifierEdge } from '../../schemas/graph.js';
import { changed } from '../../src/graph/changes.js';
import type { CreatedFact, FactChanges, StoredFact } from '../../src/graph/fact-draft.js';
import { termsOf, type StatedFact } from '../../src/graph/stated-facts.js';
import { TERM_KINDS, type Term, type TermKind } from '../../src/graph/terms.js';
import type { VerdictChange } from '../../src/core/ports/graph.js';
import { writeDirectEdges, type Restated } from './direct-edges.js';
import { assignments, FACT_BY_ID, names, propertyMap, update } from './fragments.js';
import type { Transaction } from './store.js';
import { putTerms, readTerms, type TermRef } from './terms.js';

/** Properties that change together. */
const CHANGING = [
  ['confidence', 'status'],
  ['writtenOn'],
  ['label', 'wikidata', 'inferred', 'verdict', 'violations'],
] as const;

const RELATED =
  '(s)-[:RELATED {property: $property, label: $label, factId: $id, confidence: $confidence}]->(v)';
export const READ_ENDS = `MATCH (s:Entity)<-[:SUBJECT]-(f:Fact {id: $id})-[:VALUE]->(v:Entity)
  RETURN f.id AS id, f.property AS property, s.id AS subject, v.id AS term`;
const RELATE = `MATCH (s:Entity {id: $subject}), (v:Entity {id: $term}) CREATE ${RELATED}`;
const RELATED_BY_FACT = 'MATCH (:Entity {id: $subject})-[r:RELATED]->(:Entity) WHERE r.factId = $id';
const UPDATE_RELATED = `${RELATED_BY_FACT} SET ${assignments('r', ['label', 'confidence'])}`;
const UNRELATE = `${RELATED_BY_FACT} DELETE r`;

/** A fact whose value is an entity. */
type Relation = StoredFact & { property: string; subject: string; term: string };

/** Those that the graph has. */
export function lockFacts(tx: Transaction, ids: string[]): Promise<StoredFact[]> {
  return tx.lock('Fact', ids, ['id', ...CHANGING.flat()]);
}

function qualifierEdges(facts: StatedFact[], kind: TermKind): object[] {
  return facts.flatMap(({ node, qualifiers }) =>
    qualifiers
      .filter(({ term }) => term.kind === kind)
      .map(({ property, label, term }) => ({ id: node.id, property, label, term: term.node.id })),
  );
}

function rowsOf(facts: CreatedFact[], kind: TermKind): (FactNode & Relation)[] {
  return facts
    .filter(({ value }) => value.kind === kind)
    .map(({ node, subject, value }) => ({ ...node, subject: subject.id, term: value.node.id }));
}

async function createFacts(tx: Transaction, facts: CreatedFact[]): Promise<void> {
  const create = (kind: TermKind): string => `MATCH (s:Entity {id: $subject}), (v:${kind} {id: $term})
    CREATE (s)<-[:SUBJECT]-(:Fact ${propertyMap(names(FactNode))})-[:VALUE]->(v)`;
  const relations = rowsOf(facts, 'Entity');
  await tx.each(`${create('Entity')}, ${RELATED}`, relations.filter(stands));
  await tx.each(
    create('Entity'),
    relations.filter((fact) => !stands(fact)),
  );
  await tx.each(create('Literal'), rowsOf(facts, 'Literal'));
  for (const kind of TERM_KINDS) {
    await tx.each(
      `${FACT_BY_ID}, (t:${kind} {id: $term}) CREATE (f)-[:QUALIFIER ${propertyMap(names(QualifierEdge))}]->(t)`,
      qualifierEdges(facts, kind),
    );
  }
}

async function relabelQualifiers(tx: Transaction, facts: StatedFact[]): Promise<void> {
  for (const kind of TERM_KINDS) {
    await tx.each(
      `${FACT_BY_ID}-[q:QUALIFIER]->(:${kind}) WHERE q.property = $property AND q.label <> $label SET q.label = $label`,
      qualifierEdges(facts, kind),
    );
  }
}

/** Whether it has a `RELATED` edge, if its value is an entity. */
function stands({ status, verdict }: StoredFact): boolean {
  return status === 'active' && verdict !== 'rejected';
}

async function readRelations(tx: Transaction, facts: StoredFact[]): Promise<Relation[]> {
  const ends = await tx.each<Relation>(READ_ENDS, facts);
  const byId = new Map(facts.map((fact) => [fact.id, fact]));
  return ends.map((row) => ({ ...byId.get(row.id), ...row }));
}

/**
 * The caller holds the stored facts' locks. `named` has the terms of every fact that was stated. It gives the relations
 * whose typed edges are now out of date, and the terms that may be left with no fact.
 */
export async function writeFacts(
  tx: Transaction,
  { created, kept, restated, dropped }: FactChanges,
  named: Term[],
): Promise<{ relations: Restated[]; released: TermRef[] }> {
  const stood = kept.filter(({ before }) => stands(before));
  const risen = kept
    .filter(({ before, after }) => !stands(before) && stands(after))
    .map(({ after }) => after);
  const fallen = stood.map(({ after }) => after).filter((fact) => !stands(fact));
  const activated = await readRelations(tx, risen);
  const retracted = await readRelations(tx, [...fallen, ...dropped.filter(stands)]);
  const reweighed = await readRelations(
    tx,
    changed(stood, ['label', 'confidence', 'writtenOn']).filter(stands),
  );
  const released = await readTerms(
    tx,
    dropped.map(({ id }) => id),
  );
  const ends = [...activated, ...retracted, ...reweighed].flatMap(({ subject, term }) => [subject, term]);
  await putTerms(tx, named, [
    ...termsOf(created).map(({ kind, node }) => ({ kind, id: node.id })),
    ...ends.map((id) => ({ kind: 'Entity' as const, id })),
    ...released,
  ]);

  await createFacts(tx, created);
  await relabelQualifiers(tx, restated);
  for (const properties of CHANGING) await tx.each(update('Fact', properties), changed(kept, properties));
  await tx.each(UPDATE_RELATED, reweighed);
  await tx.each(UNRELATE, retracted);
  await tx.each(RELATE, activated);
  await tx.drop(
    'Fact',
    dropped.map(({ id }) => id),
    'is emptied',
  );

  const stoodAs = new Map(
    [...stood.map(({ before }) => before), ...dropped].map(({ id, label }) => [id, label]),
  );
  const standing = [...rowsOf(created, 'Entity').filter(stands), ...activated, ...reweighed];
  const relations = [...standing.map((one) => ({ ...one, is: one.label })), ...retracted];
  return { relations: relations.map((one) => ({ ...one, was: stoodAs.get(one.id) })), released };
}

export async function setVerdicts(tx: Transaction, changes: VerdictChange[]): Promise<void> {
  const verdicts = new Map(changes.map(({ id, verdict }) => [id, verdict]));
  const stored = await lockFacts(tx, [...verdicts.keys()]);
  const kept = stored.map((before) => ({
    before,
    after: { ...before, verdict: verdicts.get(before.id) ?? null },
  }));
  const { relations } = await writeFacts(tx, { created: [], kept, restated: [], dropped: [] }, []);
  await writeDirectEdges(tx, relations);
  const overturnedAt = new Date().toISOString();
  await tx.each(
    update('Fact', ['overturnedAt']),
    kept
      .filter(({ before, after }) => (before.verdict === 'rejected') !== (after.verdict === 'rejected'))
      .map(({ after }) => ({ id: after.id, overturnedAt })),
  );
}
