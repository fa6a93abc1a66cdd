import { digest } from '../../src/core/identity.js';
import { groupBy } from '../../src/core/lists.js';
import { same } from '../../src/graph/changes.js';
import { edgeType, termsOf } from '../../src/graph/direct-edges.js';
import { RELATED } from './links.js';
import type { Transaction, Triple } from './store.js';

/** A fact between two entities, with its property's label before and after a write, at times when it stands. */
export interface Restated {
  id: string;
  property: string;
  from: string;
  to: string;
  was?: string;
  is?: string;
}

interface Touched extends Triple {
  property: string;
  label: string;
  /** Those of the restated facts that are now of this triple. */
  gains: string[];
}

type Related = Record<'from' | 'to' | 'factId' | 'property' | 'label', string>;

/** The facts of the entities that have another canonical one, whose edges move with them. */
async function movedFacts(tx: Transaction, moved: string[]): Promise<Restated[]> {
  const edges = [
    ...(await tx.edges<Related>(RELATED, 'from', moved, ['to', 'property', 'label'])),
    ...(await tx.edges<Related>(RELATED, 'to', moved, ['from', 'property', 'label'])),
  ];
  return edges.map(({ factId, label, ...ends }) => ({ ...ends, id: factId, was: label, is: label }));
}

async function triplesOf(
  tx: Transaction,
  facts: Restated[],
  formerly: Map<string, string>,
): Promise<Touched[]> {
  const ends = await tx.lock(
    'Entity',
    facts.flatMap(({ from, to }) => [from, to]),
  );
  const now = new Map(ends.map(({ id, canonical }) => [id, canonical]));
  const triples = new Map<string, Touched>();
  function place(fact: Restated, label: string, endOf: (id: string) => string): Touched | undefined {
    const [from, to, { property }] = [endOf(fact.from), endOf(fact.to), fact];
    if (from === to) return undefined;
    const id = digest(JSON.stringify([from, property, label, to]));
    const type = edgeType(property, label);
    return triples.get(id) ?? triples.set(id, { id, type, from, to, property, label, gains: [] }).get(id);
  }
  for (const fact of facts) {
    if (fact.was !== undefined) place(fact, fact.was, (id) => formerly.get(id) ?? now.get(id) ?? id);
    if (fact.is !== undefined) place(fact, fact.is, (id) => now.get(id) ?? id)?.gains.push(fact.id);
  }
  // Every writer of a triple's facts holds its subject, so none counts on what another is changing.
  await tx.lock(
    'Entity',
    [...triples.values()].map(({ from }) => from).filter((id) => !now.has(id)),
  );
  return [...triples.values()];
}

/**
 * Keeps a typed edge between canonical entities for each term of these facts' triples. `formerly` has the former
 * canonical entity of each that has another now. The facts' nodes must be written already.
 */
export async function writeDirectEdges(
  tx: Transaction,
  restated: Restated[],
  formerly = new Map<string, string>(),
): Promise<void> {
  const moved = await movedFacts(tx, [...formerly.keys()]);
  const facts = new Map([...moved, ...restated].map((one) => [one.id, one]));
  const triples = await triplesOf(tx, [...facts.values()], formerly);
  const stored = groupBy(await tx.directEdges(triples), ({ id }) => id);
  const factsOf = ({ id, gains }: Touched): string[] => [
    ...(stored.get(id) ?? []).flatMap((edge) => edge.facts).filter((fact) => !facts.has(fact)),
    ...gains,
  ];
  const readings = new Map((await tx.read('Fact', triples.flatMap(factsOf))).map((one) => [one.id, one]));
  await tx.putDirectEdges(
    triples.flatMap((triple) => {
      const { id, type, from, to, property, label } = triple;
      const terms = termsOf(factsOf(triple).flatMap((fact) => readings.get(fact) ?? []));
      const [before = [], edges] = [stored.get(id), terms.map((term) => ({ id, property, label, ...term }))];
      const isSame =
        before.length === edges.length && edges.every((edge) => before.some((one) => same(one, edge)));
      return isSame ? [] : { id, type, from, to, edges, replaces: before.length > 0 };
    }),
  );
}
