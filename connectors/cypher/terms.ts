import { NODES } from '../../schemas/graph.js';
import { isLocal } from '../../src/facts/identity.js';
import { TERM_KINDS, type Term, type TermKind } from '../../src/graph/terms.js';
import { assignments, names } from './fragments.js';
import type { Transaction } from './store.js';

export interface TermRef {
  factId: string;
  kind: TermKind;
  id: string;
}

const EDGES_TO = { Entity: ['SUBJECT', 'VALUE', 'QUALIFIER'], Literal: ['VALUE', 'QUALIFIER'] };

export async function readTerms(tx: Transaction, factIds: Iterable<string>): Promise<TermRef[]> {
  const facts = [...factIds].map((id) => ({ id }));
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

/** Creates the terms that are missing, and relabels those whose label has changed. */
export async function putTerms(tx: Transaction, terms: Term[]): Promise<void> {
  for (const kind of TERM_KINDS) {
    const nodes = terms.filter((term) => term.kind === kind).map(({ node }) => node);
    const stored = await tx.each<{ id: string; label: string | null }>(
      `MATCH (t:${kind} {id: $id}) WHERE t.label IS NOT NULL RETURN t.id AS id, t.label AS label`,
      nodes,
    );
    const labels = new Map(stored.map(({ id, label }) => [id, label]));
    await tx.each(
      `MERGE (t:${kind} {id: $id}) SET ${assignments('t', names(NODES[kind]))}`,
      nodes.filter(({ id, label }) => !labels.has(id) || (label !== null && label !== labels.get(id))),
    );
  }
}

/** Deletes those of the terms that no fact points at. */
export async function dropOrphans(tx: Transaction, terms: TermRef[]): Promise<void> {
  for (const kind of TERM_KINDS) {
    const unused = EDGES_TO[kind].map((edge) => `NOT EXISTS { MATCH (t)<-[:${edge}]-(:Fact) }`).join(' AND ');
    const ids = new Set(terms.filter((term) => term.kind === kind).map(({ id }) => id));
    await tx.each(
      `MATCH (t:${kind} {id: $id}) WHERE ${unused} DETACH DELETE t`,
      [...ids].map((id) => ({ id })),
    );
  }
}
