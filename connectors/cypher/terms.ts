import type { EntityNode } from '../../schemas/graph.js';
import { isLocal } from '../../src/core/identity.js';
import { TERM_KINDS, type Term, type TermKind } from '../../src/graph/terms.js';
import { groupBy } from '../../src/core/lists.js';
import { update } from './fragments.js';
import { unjoin } from './joins.js';
import type { Held, Transaction } from './store.js';

export interface TermRef {
  factId: string;
  kind: TermKind;
  id: string;
}

type Label = Pick<EntityNode, 'id' | 'label'>;

const READ_LABEL = 'MATCH (t:Entity {id: $id}) RETURN t.id AS id, t.label AS label';
const EDGES_TO = { Entity: ['SUBJECT', 'VALUE', 'QUALIFIER'], Literal: ['VALUE', 'QUALIFIER'] };

export async function readTerms(tx: Transaction, factIds: Iterable<string>): Promise<TermRef[]> {
  const facts = [...new Set(factIds)].map((id) => ({ id }));
  const terms: TermRef[][] = [];
  for (const kind of TERM_KINDS) {
    for (const edge of EDGES_TO[kind]) {
      const cypher = `MATCH (f:Fact {id: $id})-[:${edge}]->(t:${kind}) RETURN f.id AS factId, t.id AS id`;
      const rows = await tx.each<Omit<TermRef, 'kind'>>(cypher, facts);
      terms.push(rows.map((row) => ({ ...row, kind })));
    }
  }
  return terms.flat();
}

/** Those of the facts that hold a page's own words, as a local name or a string. */
export async function quotingFacts(tx: Transaction, factIds: Iterable<string>): Promise<Set<string>> {
  const terms = await readTerms(tx, factIds);
  const strings = await tx.each<{ id: string }>(
    "MATCH (t:Literal {id: $id}) WHERE t.type = 'string' RETURN t.id AS id",
    terms.filter(({ kind }) => kind === 'Literal'),
  );
  const stringIds = new Set(strings.map(({ id }) => id));
  return new Set(terms.filter(({ id }) => isLocal(id) || stringIds.has(id)).map(({ factId }) => factId));
}

/**
 * Locks the `linked` terms, which gain or lose an edge, so that no page deletes one as an orphan while another points
 * a fact at it. Creates those that are missing, and gives each entity the label that `named` has for it.
 */
export async function putTerms(
  tx: Transaction,
  named: Term[],
  linked: Omit<TermRef, 'factId'>[],
): Promise<void> {
  for (const kind of TERM_KINDS) {
    const nodes = new Map(named.filter((term) => term.kind === kind).map(({ node }) => [node.id, node]));
    const relabelled = (stored: Label[]): Label[] =>
      stored.flatMap(({ id, label }) => {
        const given = nodes.get(id)?.label ?? label;
        return given === label ? [] : { id, label: given };
      });
    const ids = new Set(linked.filter((term) => term.kind === kind).map(({ id }) => id));
    // A literal's label follows from its id.
    const others = kind === 'Entity' ? [...nodes.values()].filter(({ id }) => !ids.has(id)) : [];
    for (const { id } of relabelled(await tx.each<Label>(READ_LABEL, others))) ids.add(id);

    // One that is not named has an edge from a fact that is locked, so it is there.
    const claimed = [...ids].map((id) => nodes.get(id) ?? { id });
    const stored = await tx.claim<Label>(kind, claimed, ['id', 'label']);
    await tx.each(update(kind, ['label']), relabelled(stored));
  }
}

/** Deletes those of the terms that no fact points at. A page's own words go even if a user holds their node. */
export async function dropOrphans(tx: Transaction, terms: TermRef[]): Promise<void> {
  for (const kind of TERM_KINDS) {
    const unused = EDGES_TO[kind].map((edge) => `NOT EXISTS { MATCH (t)<-[:${edge}]-(:Fact) }`).join(' AND ');
    const ids = new Set(terms.filter((term) => term.kind === kind).map(({ id }) => id));
    const orphans = await tx.each<{ id: string; type?: string }>(
      `MATCH (t:${kind} {id: $id}) WHERE ${unused} RETURN t.id AS id${kind === 'Literal' ? ', t.type AS type' : ''}`,
      [...ids].map((id) => ({ id })),
    );
    if (kind === 'Entity')
      await unjoin(
        tx,
        orphans.map(({ id }) => id),
      );
    const byFate = groupBy(orphans, ({ id, type }): Held =>
      isLocal(id) || type === 'string' ? 'is emptied' : 'stays',
    );
    for (const [held, some] of byFate)
      await tx.drop(
        kind,
        some.map(({ id }) => id),
        held,
      );
  }
}
