import { isLocal } from '../../src/core/identity.js';
import { TERM_KINDS, type Term, type TermKind } from '../../src/graph/terms.js';
import { groupBy } from '../../src/core/lists.js';
import { unjoin } from './joins.js';
import { TERM_LINKS } from './links.js';
import type { Held, Transaction } from './store.js';

export interface TermRef {
  factId: string;
  kind: TermKind;
  id: string;
}

const idsOf = (terms: Omit<TermRef, 'factId'>[], kind: TermKind): Set<string> =>
  new Set(terms.filter((term) => term.kind === kind).map(({ id }) => id));

export async function readTerms(tx: Transaction, factIds: string[]): Promise<TermRef[]> {
  const terms: TermRef[][] = [];
  for (const kind of TERM_KINDS) {
    for (const link of TERM_LINKS[kind]) {
      const edges = await tx.edges(link, 'from', factIds, ['to']);
      terms.push(edges.map(({ from, to }) => ({ factId: from, kind, id: to })));
    }
  }
  return terms.flat();
}

/** Those of the facts that hold a page's own words, as a local name or a string. */
export async function quotingFacts(tx: Transaction, factIds: string[]): Promise<Set<string>> {
  const terms = await readTerms(tx, factIds);
  const literals = await tx.read('Literal', idsOf(terms, 'Literal'));
  const stringIds = new Set(literals.filter(({ type }) => type === 'string').map(({ id }) => id));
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
    const relabelled = (stored: Term['node'][]): { id: string; label: string }[] =>
      stored.flatMap(({ id, label }) => {
        const given = nodes.get(id)?.label ?? null;
        return given === null || given === label ? [] : { id, label: given };
      });
    const ids = idsOf(linked, kind);
    // A literal's label follows from its id.
    const others = kind === 'Entity' ? [...nodes.keys()].filter((id) => !ids.has(id)) : [];
    for (const { id } of relabelled(await tx.read(kind, others))) ids.add(id);

    // One that is not named has an edge from a fact that is locked, so it is there.
    const claimed = [...ids].map((id) => nodes.get(id) ?? ({ id } as Term['node']));
    await tx.update(kind, relabelled(await tx.claim(kind, claimed)));
  }
}

/** Deletes those of the terms that no fact points at. A page's own words go even if a user holds their node. */
export async function dropOrphans(tx: Transaction, terms: TermRef[]): Promise<void> {
  for (const kind of TERM_KINDS) {
    let orphans = [...idsOf(terms, kind)];
    for (const link of TERM_LINKS[kind]) orphans = await tx.unlinked(link, orphans);
    if (kind === 'Entity') await unjoin(tx, orphans);
    const byFate = groupBy(await tx.read(kind, orphans), (node): Held =>
      isLocal(node.id) || ('type' in node && node.type === 'string') ? 'is emptied' : 'stays',
    );
    for (const [held, some] of byFate)
      await tx.drop(
        kind,
        some.map(({ id }) => id),
        held,
      );
  }
}
