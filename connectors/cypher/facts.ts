import type { FactNode } from '../../schemas/graph.js';
import { changed, patchesOf } from '../../src/graph/changes.js';
import type { FactChanges } from '../../src/graph/fact-draft.js';
import { termsOf, type StatedFact } from '../../src/graph/stated-facts.js';
import { TERM_KINDS, type Term, type TermKind } from '../../src/graph/terms.js';
import type { VerdictChange } from '../../src/core/ports/graph.js';
import { addToCounts } from './counts.js';
import { writeDirectEdges, type Restated } from './direct-edges.js';
import { QUALIFIER, RELATED, SUBJECT, VALUE, type Edge } from './links.js';
import type { Transaction } from './store.js';
import { putTerms, readTerms, type TermRef } from './terms.js';

/** The `RELATED` edge of a fact whose value is an entity. */
interface Relation extends Edge, Pick<FactNode, 'property' | 'label' | 'confidence'> {
  factId: string;
}

/** Whether it has that edge. */
export function stands({ status, verdict }: FactNode): boolean {
  return status === 'active' && verdict !== 'rejected';
}

function relationOf({ id, property, label, confidence }: FactNode, from: string, to: string): Relation {
  return { from, to, property, label, factId: id, confidence };
}

/** Of those facts whose value is an entity. Their ends are read only if they are not `stated`. */
export async function relationsOf(
  tx: Transaction,
  facts: FactNode[],
  stated = new Map<string, StatedFact>(),
): Promise<Relation[]> {
  const endsOf = (edges: Edge[]): Map<string, string> => new Map(edges.map(({ from, to }) => [from, to]));
  const others = facts.map(({ id }) => id).filter((id) => !stated.has(id));
  const values = endsOf(await tx.edges(VALUE.Entity, 'from', others, ['to']));
  const subjects = endsOf(await tx.edges(SUBJECT, 'from', values.keys(), ['to']));
  return facts.flatMap((fact) => {
    const { subject, value } = stated.get(fact.id) ?? {};
    const from = subject?.id ?? subjects.get(fact.id);
    const to = value?.kind === 'Entity' ? value.node.id : values.get(fact.id);
    return from === undefined || to === undefined ? [] : relationOf(fact, from, to);
  });
}

/** `was` and `is` are its property's label before and after, if it stands then. */
export function restatedAs({ factId, property, from, to }: Relation, was?: string, is?: string): Restated {
  return { id: factId, property, from, to, was, is };
}

function qualifierEdges(facts: StatedFact[], kind: TermKind): Edge[] {
  return facts.flatMap(({ node, qualifiers }) =>
    qualifiers
      .filter(({ term }) => term.kind === kind)
      .map(({ property, label, term }) => ({ from: node.id, to: term.node.id, property, label })),
  );
}

async function linkTerms(tx: Transaction, facts: StatedFact[]): Promise<void> {
  await tx.link(
    SUBJECT,
    facts.map(({ node, subject }) => ({ from: node.id, to: subject.id })),
  );
  for (const kind of TERM_KINDS) {
    await tx.link(
      VALUE[kind],
      facts
        .filter(({ value }) => value.kind === kind)
        .map(({ node, value }) => ({ from: node.id, to: value.node.id })),
    );
    await tx.link(QUALIFIER[kind], qualifierEdges(facts, kind));
  }
}

async function relabelQualifiers(tx: Transaction, facts: StatedFact[]): Promise<void> {
  const keyOf = ({ from, property }: Edge): string => `${from} ${String(property)}`;
  for (const kind of TERM_KINDS) {
    const stated = qualifierEdges(facts, kind);
    const labels = new Map(stated.map((edge) => [keyOf(edge), edge.label]));
    const stored = await tx.edges(QUALIFIER[kind], 'from', new Set(stated.map(({ from }) => from)), [
      'label',
    ]);
    const outdated = new Set(stored.filter((edge) => edge.label !== labels.get(keyOf(edge))).map(keyOf));
    await tx.relink(
      QUALIFIER[kind],
      ['label'],
      stated.filter((edge) => outdated.has(keyOf(edge))),
    );
  }
}

/** The caller holds the stored facts' locks. */
export async function writeFactNodes(tx: Transaction, { created, kept }: FactChanges): Promise<void> {
  await tx.create(
    'Fact',
    created.map(({ node }) => node),
  );
  await tx.update('Fact', patchesOf(kept));
}

/**
 * Follows `writeFactNodes`, and deletes the dropped facts too. `named` has the terms of every fact that was stated.
 * It gives the relations whose typed edges are now out of date, and the terms that may be left with no fact.
 */
export async function writeFactEdges(
  tx: Transaction,
  { created, kept, restated, dropped }: FactChanges,
  named: Term[],
): Promise<{ relations: Restated[]; released: TermRef[] }> {
  const stated = new Map([...created, ...restated].map((fact) => [fact.node.id, fact]));
  const stood = kept.filter(({ before }) => stands(before));
  const risen = kept.filter(({ before }) => !stands(before)).map(({ after }) => after);
  const fallen = stood.map(({ after }) => after).filter((fact) => !stands(fact));
  const changing = changed(stood, ['label', 'confidence', 'writtenOn']).filter(stands);
  const activated = await relationsOf(
    tx,
    [...created.map(({ node }) => node), ...risen].filter(stands),
    stated,
  );
  const retracted = await relationsOf(tx, [...fallen, ...dropped.filter(stands)], stated);
  const reweighed = await relationsOf(tx, changing, stated);
  const droppedIds = dropped.map(({ id }) => id);
  const released = await readTerms(tx, droppedIds);
  const ends = [...activated, ...retracted, ...reweighed].flatMap(({ from, to }) => [from, to]);
  await putTerms(tx, named, [
    ...termsOf(created).map(({ kind, node }) => ({ kind, id: node.id })),
    ...ends.map((id) => ({ kind: 'Entity' as const, id })),
    ...released,
  ]);

  await linkTerms(tx, created);
  await relabelQualifiers(tx, restated);
  await tx.relink(RELATED, ['label', 'confidence'], reweighed);
  await tx.unlink(RELATED, retracted);
  await tx.link(RELATED, activated);
  await tx.drop('Fact', droppedIds, 'is emptied');

  const stoodAs = new Map(
    [...stood.map(({ before }) => before), ...dropped].map(({ id, label }) => [id, label]),
  );
  const relations = [
    ...[...activated, ...reweighed].map((one) => restatedAs(one, stoodAs.get(one.factId), one.label)),
    ...retracted.map((one) => restatedAs(one, stoodAs.get(one.factId))),
  ];
  return { relations, released };
}

export async function setVerdicts(tx: Transaction, changes: VerdictChange[]): Promise<void> {
  const verdicts = new Map(changes.map(({ id, verdict }) => [id, verdict]));
  const now = new Date().toISOString();
  const kept = (await tx.lock('Fact', verdicts.keys())).map((before) => {
    const verdict = verdicts.get(before.id) ?? null;
    const isOverturned = (before.verdict === 'rejected') !== (verdict === 'rejected');
    return { before, after: { ...before, verdict, overturnedAt: isOverturned ? now : before.overturnedAt } };
  });
  const facts = { created: [], kept, restated: [], dropped: [] };
  await writeFactNodes(tx, facts);
  await writeDirectEdges(tx, (await writeFactEdges(tx, facts, [])).relations);
  await addToCounts(tx, facts);
}
