import { TallyNode, type EntityNode } from '../../schemas/graph.js';
import { changed, type NodeUpdate } from '../../src/graph/changes.js';
import { JoinDraft, type Standing } from '../../src/graph/joins/join-draft.js';
import { entityWords } from '../../src/graph/name-words.js';
import { storableId } from '../../src/graph/storable.js';
import { names, propertyMap, update } from './fragments.js';
import type { Transaction } from './store.js';

/** Properties that change together. */
const CHANGING = [['kind'], ['aliases', 'words'], ['canonical', 'name', 'joined']] as const;
const STORED = ['id', 'label', ...CHANGING.flat()] as const;
type Stored = Pick<EntityNode, (typeof STORED)[number]>;

const LINK = 'MATCH (:Entity {id: $id})-[r:SAME_AS]->(:Entity)';
const ADD_LINK =
  'MATCH (a:Entity {id: $id}), (b:Entity {id: $canonical}) CREATE (a)-[:SAME_AS {id: $id}]->(b)';
const READ_LINK = 'MATCH (a:Entity {id: $id})-[:SAME_AS]->(b:Entity) RETURN a.id AS id, b.id AS sameAs';
const FOLLOWERS = 'MATCH (b:Entity {id: $id})<-[r:SAME_AS]-(:Entity) RETURN r.id AS id, b.id AS sameAs';

interface Link {
  id: string;
  sameAs: string;
}

/** Adds the entities that no page names any longer, and whose heirs have changed. */
async function follow(tx: Transaction, nodes: NodeUpdate<Stored>[]): Promise<NodeUpdate<Stored>[]> {
  const [all, ids] = [[nodes], new Set(nodes.map(({ after }) => after.id))];
  for (let last = nodes; last.length; all.push(last)) {
    const leaders = new Map(changed(last, ['canonical', 'name']).map((node) => [node.id, node]));
    const links = (await tx.each<Link>(FOLLOWERS, [...leaders.values()])).filter(({ id }) => !ids.has(id));
    const led = new Map(links.map(({ id, sameAs }) => [id, leaders.get(sameAs)]));
    last = (await tx.lock<Stored>('Entity', [...led.keys()], [...STORED])).map((before) => {
      const { canonical, name } = led.get(before.id) ?? before;
      return { before, after: { ...before, canonical, name } };
    });
  }
  return all.flat();
}

/** Gives the former canonical entity of each that has another now. Entities that the graph lacks are passed over. */
async function writeStandings(
  tx: Transaction,
  standings: Map<string, Standing>,
): Promise<Map<string, string>> {
  const ids = [...standings].flatMap(([id, { sameAs }]) => (sameAs ? [id, sameAs] : [id]));
  const stored = new Map((await tx.lock<Stored>('Entity', ids, [...STORED])).map((node) => [node.id, node]));
  const leaderOf = ({ id }: Stored): Stored | undefined => stored.get(standings.get(id)?.sameAs ?? '');
  const thingOf = (node: Stored): Pick<Stored, 'canonical' | 'name'> => {
    if (!standings.has(node.id)) return { canonical: node.canonical, name: node.name };
    const leader = leaderOf(node);
    return leader ? thingOf(leader) : { canonical: node.id, name: node.label };
  };
  const own = [...standings].flatMap(([id, { kind, aliases, joined, isNamed }]) => {
    const before = stored.get(id);
    if (!before) return [];
    const words = entityWords({ label: before.label, aliases });
    const details = {
      kind: kind ?? before.kind,
      aliases,
      words,
      joined: isNamed ? joined : !!leaderOf(before),
    };
    return [{ before, after: { ...before, ...details, ...thingOf(before) }, isNamed }];
  });

  const linked = own.filter(({ before }) => before.canonical !== before.id).map(({ before }) => before);
  const links = await tx.each<Link>(READ_LINK, linked);
  const led = new Map(links.map(({ id, sameAs }) => [id, sameAs]));
  const relinked = own
    .map(({ before }) => ({ id: before.id, canonical: leaderOf(before)?.id }))
    .filter(({ id, canonical }) => canonical !== led.get(id));
  const nodes = await follow(tx, own);
  await tx.each(
    `${LINK} DELETE r`,
    relinked.filter(({ id }) => led.has(id)),
  );
  await tx.each(
    ADD_LINK,
    relinked.filter(({ canonical }) => canonical),
  );
  for (const properties of CHANGING) await tx.each(update('Entity', properties), changed(nodes, properties));
  await tx.labelKinds(
    own.map(({ before, after: { id, kind, canonical }, isNamed }) => ({
      id,
      was: before.kind,
      is: isNamed && canonical === id ? kind : null,
    })),
  );
  const moved = nodes.filter(({ before, after }) => before.canonical !== after.canonical);
  return new Map(moved.map(({ before }) => [before.id, before.canonical]));
}

/** Stores what `change` does to the joins, and gives the former canonical entity of each that has another now. */
export async function writeJoins(
  tx: Transaction,
  change: (draft: JoinDraft) => Promise<void>,
): Promise<Map<string, string>> {
  const draft = new JoinDraft((keys) => tx.lock('Tally', keys, names(TallyNode)));
  await change(draft);
  const { created, updated, dropped } = draft.records.changes();
  await tx.each(`CREATE (:Tally ${propertyMap(names(TallyNode))})`, created);
  await tx.each(update('Tally', ['state']), updated);
  await tx.drop('Tally', dropped, 'is emptied');
  const standings = [...draft.standings].map(([id, standing]): [string, Standing] => [
    storableId(id),
    { ...standing, sameAs: standing.sameAs && storableId(standing.sameAs) },
  ]);
  return writeStandings(tx, new Map(standings));
}

/** Before these entities leave the graph. Any that lead to one hold its name, and so must stand alone. */
export async function unjoin(tx: Transaction, ids: string[]): Promise<void> {
  const followers = await tx.each<Link>(
    FOLLOWERS,
    ids.map((id) => ({ id })),
  );
  const alone: Standing = { isNamed: false, joined: false, aliases: [] };
  await writeStandings(tx, new Map([...ids, ...followers.map(({ id }) => id)].map((id) => [id, alone])));
}
