import { groupBy } from '../../src/core/lists.js';
import type { FactGroup, NamedNode, NameLookup } from '../../src/core/ports/graph-search.js';
import { compareText } from '../../src/core/version.js';
import { notRejected } from '../../src/graph/browse/not-rejected.js';
import { columns } from './fragments.js';
import type { ReadTransaction } from './store.js';

const MOST = { namesakes: 20, members: 20, subject: 1000, value: 300, qualifier: 100, surest: 100 };

type Member = Pick<FactGroup, 'entity' | 'canonical'>;
type Property = Pick<FactGroup, 'property' | 'label'>;
type Row = Property & { id: string; confidence: number };

const ENTITY = 'MATCH (e:Entity {id: $entity})';
const NAMED = `${ENTITY} RETURN ${columns('e', ['id', 'label', 'aliases', 'name', 'kind', 'canonical', 'joined'])},
  COUNT { MATCH (e)<-[:SUBJECT]-() } AS facts`;
const FOLLOWERS = `${ENTITY}<-[:SAME_AS]-(m:Entity) RETURN m.id AS entity, m.canonical AS canonical`;

const standing = (edge: string): string => `${ENTITY}<-[:${edge}]-(f:Fact)
  WHERE f.status = 'active' AND ${notRejected('f')} RETURN ${columns('f', ['id', 'property', 'label', 'confidence'])}`;
/** These edges are those of standing facts, and spare reading each fact's node. */
const NAMING = `${ENTITY}<-[r:RELATED]-()`;
const FACTS = {
  subject: standing('SUBJECT'),
  value: `${NAMING} RETURN r.factId AS id, ${columns('r', ['property', 'label', 'confidence'])}`,
  qualifier: standing('QUALIFIER'),
};
const PROPERTIES = `${NAMING} RETURN r.property AS property, min(r.label) AS label`;
const SUREST = `${NAMING} WHERE r.property = $property
  RETURN r.factId AS id, r.confidence AS confidence ORDER BY confidence DESC, id LIMIT ${MOST.surest}`;

/** With one row, `each` may hold a `LIMIT` or an aggregate, and LadybugDB plans it only once. */
const once = <Result>(tx: ReadTransaction, cypher: string, row: object): Promise<Result[]> =>
  tx.each(cypher, [row]);

export async function readEntitiesNamed(
  tx: ReadTransaction,
  { words, ids }: NameLookup,
): Promise<NamedNode[]> {
  const found = new Set(ids);
  for (const some of words) for (const id of await tx.entitiesWith(some, MOST.namesakes)) found.add(id);
  return tx.each(
    NAMED,
    [...found].map((entity) => ({ entity })),
  );
}

async function membersOf(
  tx: ReadTransaction,
  { canonical, joined }: Pick<NamedNode, 'canonical' | 'joined'>,
): Promise<Member[]> {
  const members = [{ entity: canonical, canonical }];
  for (
    let last = joined ? [...members] : [];
    last.length && members.length < MOST.members;
    members.push(...last)
  )
    last = await tx.each<Member>(FOLLOWERS, last);
  return members.slice(0, MOST.members);
}

async function groupsOf(tx: ReadTransaction, member: Member, role: FactGroup['role']): Promise<FactGroup[]> {
  const rows = await once<Row>(tx, `${FACTS[role]} LIMIT ${MOST[role]}`, member);
  if (role === 'value' && rows.length === MOST.value)
    return (await once<Property>(tx, PROPERTIES, member)).map((property) => ({
      ...member,
      role,
      ...property,
    }));
  rows.sort((a, b) => b.confidence - a.confidence || compareText(a.id, b.id));
  return Array.from(
    groupBy(rows, ({ property }) => property),
    ([property, some]) => ({
      ...member,
      role,
      property,
      label: some[0]!.label,
      facts: some.map(({ id }) => id),
    }),
  );
}

export async function readFactGroups(
  tx: ReadTransaction,
  things: Pick<NamedNode, 'canonical' | 'joined'>[],
): Promise<FactGroup[]> {
  const groups: FactGroup[] = [];
  for (const thing of things) {
    for (const member of await membersOf(tx, thing))
      for (const role of ['subject', 'value', 'qualifier'] as const)
        groups.push(...(await groupsOf(tx, member, role)));
  }
  return groups;
}

export async function readSurestFacts(
  tx: ReadTransaction,
  group: Pick<FactGroup, 'entity' | 'property'>,
): Promise<string[]> {
  return (await once<Row>(tx, SUREST, group)).map(({ id }) => id);
}
