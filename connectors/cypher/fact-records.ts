import { EntityNode, EvidenceNode, NODES, type FactNode } from '../../schemas/graph.js';
import { rebuildRecords, type RecordRows } from '../../src/graph/rebuild-facts.js';
import { TERM_KINDS, type Term } from '../../src/graph/terms.js';
import type { FactRecord } from '../../src/core/ports/graph.js';
import { columns, FACT_BY_ID, names } from './fragments.js';
import type { ReadTransaction } from './store.js';

const FACT = `${FACT_BY_ID}
  RETURN ${columns('f', ['id', 'property', 'label', 'status', 'wikidata', 'inferred', 'verdict', 'violations'])}`;
const SUBJECT = `${FACT_BY_ID}-[:SUBJECT]->(t:Entity) RETURN f.id AS factId, ${columns('t', names(EntityNode))}`;
const EVIDENCE = `${FACT_BY_ID}<-[:SUPPORTS]-(e:Evidence)-[:ON_PAGE]->(p:Page)
  RETURN ${columns('e', names(EvidenceNode))}, p.id AS page, ${columns('p', ['source', 'pageId', 'title'])}`;

/** The values and the qualifiers of the facts that `match` binds as `f`, read by `run`. */
export async function readValues(
  match: (edge: string) => string,
  run: <Result>(cypher: string) => Promise<Result[]>,
): Promise<Pick<RecordRows, 'values' | 'qualifiers'>> {
  const rows: Pick<RecordRows, 'values' | 'qualifiers'> = { values: [], qualifiers: [] };
  for (const kind of TERM_KINDS) {
    const select = (edge: string): string =>
      `${match(`-[r:${edge}]->(t:${kind})`)} RETURN f.id AS factId, ${columns('t', names(NODES[kind]))}`;
    for (const { factId, ...node } of await run<{ factId: string }>(select('VALUE')))
      rows.values.push({ factId, term: { kind, node } as Term });
    const qualifiers = await run<{ factId: string; property: string; propertyLabel: string }>(
      `${select('QUALIFIER')}, r.property AS property, r.label AS propertyLabel`,
    );
    for (const { factId, property, propertyLabel, ...node } of qualifiers)
      rows.qualifiers.push({ factId, property, label: propertyLabel, term: { kind, node } as Term });
  }
  return rows;
}

export async function readRecords(tx: ReadTransaction, ids: string[]): Promise<FactRecord[]> {
  const wanted = [...new Set(ids)].map((id) => ({ id }));
  const run = <Result>(cypher: string): Promise<Result[]> => tx.each<Result>(cypher, wanted);
  const subjects = await run<EntityNode & { factId: string }>(SUBJECT);
  const facts = new Map((await run<FactNode>(FACT)).map((row) => [row.id, row]));
  return rebuildRecords({
    facts: wanted.flatMap(({ id }) => facts.get(id) ?? []),
    subjects: subjects.map(({ factId, ...node }) => ({ factId, node })),
    ...(await readValues((edge) => FACT_BY_ID + edge, run)),
    evidence: await run(EVIDENCE),
  });
}
