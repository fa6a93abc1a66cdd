import { mapValues } from 'es-toolkit/object/mapValues';
import { DirectEdge, PROPERTY_TYPES } from '../../schemas/graph.js';
import { digest } from '../../src/core/identity.js';
import { groupBy } from '../../src/core/lists.js';
import { same } from '../../src/graph/changes.js';
import { edgeType, READING, termsOf, type Reading } from '../../src/graph/direct-edges.js';
import { columns, FACT_BY_ID, names, propertyMap } from './fragments.js';
import type { Row, Transaction } from './store.js';

/** A fact between two entities, with its property's label before and after a write, at times when it stands. */
export interface Restated {
  id: string;
  property: string;
  subject: string;
  term: string;
  was?: string;
  is?: string;
}

/** Two canonical entities and a property. */
interface Triple {
  id: string;
  type: string;
  subject: string;
  term: string;
  property: string;
  label: string;
  /** Those of the restated facts that are now of this triple. */
  gains: string[];
}

const RELATION =
  'RETURN r.factId AS id, r.property AS property, r.label AS was, s.id AS subject, v.id AS term';
const RELATIONS = [
  `MATCH (s:Entity {id: $id})-[r:RELATED]->(v:Entity) ${RELATION}`,
  `MATCH (v:Entity {id: $id})<-[r:RELATED]-(s:Entity) ${RELATION}`,
];
const READ_FACT = `${FACT_BY_ID} RETURN ${columns('f', [...READING])}`;
const edgesOf = (type: string): string =>
  `MATCH (:Entity {id: $subject})-[r:\`${type}\`]->(:Entity) WHERE r.id = $id`;
const create = (type: string): string => `MATCH (s:Entity {id: $subject}), (v:Entity {id: $term})
  CREATE (s)-[:\`${type}\` ${propertyMap(names(DirectEdge))}]->(v)`;

/** Each store reads a date as an object of its own. */
function withDays<T extends Row>(row: T): T {
  const dayOf = (date: { toString(): string }): string =>
    date instanceof Date ? date.toISOString().slice(0, 10) : date.toString();
  return mapValues(row, (value, name) =>
    value && PROPERTY_TYPES.get(String(name)) === 'date' ? dayOf(value) : value,
  ) as T;
}

/** The facts of the entities that have another canonical one, whose edges move with them. */
async function movedFacts(tx: Transaction, moved: Iterable<string>): Promise<Restated[]> {
  const [entities, found] = [[...moved].map((id) => ({ id })), [] as Restated[][]];
  for (const cypher of RELATIONS) found.push(await tx.each<Restated>(cypher, entities));
  return found.flat().map((fact) => ({ ...fact, is: fact.was }));
}

async function triplesOf(
  tx: Transaction,
  facts: Restated[],
  formerly: Map<string, string>,
): Promise<Triple[]> {
  const canonicalOf = async (ids: string[]): Promise<Map<string, string>> => {
    const rows = await tx.lock<{ id: string; canonical: string }>('Entity', ids, ['id', 'canonical']);
    return new Map(rows.map(({ id, canonical }) => [id, canonical]));
  };
  const now = await canonicalOf(facts.flatMap(({ subject, term }) => [subject, term]));
  const triples = new Map<string, Triple>();
  function place(fact: Restated, label: string, endOf: (id: string) => string): Triple | undefined {
    const [subject, term, { property }] = [endOf(fact.subject), endOf(fact.term), fact];
    if (subject === term) return undefined;
    const id = digest(JSON.stringify([subject, property, label, term]));
    const type = edgeType(property, label);
    return (
      triples.get(id) ?? triples.set(id, { id, type, subject, term, property, label, gains: [] }).get(id)
    );
  }
  for (const fact of facts) {
    if (fact.was !== undefined) place(fact, fact.was, (id) => formerly.get(id) ?? now.get(id) ?? id);
    if (fact.is !== undefined) place(fact, fact.is, (id) => now.get(id) ?? id)?.gains.push(fact.id);
  }
  // Every writer of a triple's facts holds its subject, so none counts on what another is changing.
  await canonicalOf([...triples.values()].map(({ subject }) => subject).filter((id) => !now.has(id)));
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
  const facts = new Map(
    [...(await movedFacts(tx, formerly.keys())), ...restated].map((one) => [one.id, one]),
  );
  const triples = await triplesOf(tx, [...facts.values()], formerly);
  const byType = groupBy(triples, ({ type }) => type);
  await tx.allowEdges([...byType.keys()]);
  const read: DirectEdge[][] = [];
  for (const [type, some] of byType)
    read.push(await tx.each<DirectEdge>(`${edgesOf(type)} RETURN ${columns('r', names(DirectEdge))}`, some));
  const stored = groupBy(read.flat().map(withDays), ({ id }) => id);

  const factsOf = ({ id, gains }: Triple): string[] => [
    ...(stored.get(id) ?? []).flatMap((edge) => edge.facts).filter((fact) => !facts.has(fact)),
    ...gains,
  ];
  const rows = await tx.each<Reading>(
    READ_FACT,
    triples.flatMap(factsOf).map((id) => ({ id })),
  );
  const readings = new Map(rows.map((reading) => [reading.id, withDays(reading)]));
  for (const [type, some] of byType) {
    const [outdated, created]: [Triple[], Row[]] = [[], []];
    for (const triple of some) {
      const { id, property, label } = triple;
      const terms = termsOf(factsOf(triple).flatMap((fact) => readings.get(fact) ?? []));
      const [before = [], after] = [stored.get(id), terms.map((term) => ({ id, property, label, ...term }))];
      if (before.length === after.length && after.every((edge) => before.some((one) => same(one, edge))))
        continue;
      if (before.length) outdated.push(triple);
      created.push(...after.map((edge) => ({ ...triple, ...edge })));
    }
    await tx.each(`${edgesOf(type)} DELETE r`, outdated);
    await tx.each(create(type), created);
  }
}
