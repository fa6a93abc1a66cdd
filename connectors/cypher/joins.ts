import type { EntityNode } from '../../schemas/graph.js';
import { changed, patchesOf, type NodeUpdate } from '../../src/graph/changes.js';
import { JoinDraft, type Standing } from '../../src/graph/joins/join-draft.js';
import { entityWords } from '../../src/graph/name-words.js';
import { storableId } from '../../src/graph/storable.js';
import { SAME_AS } from './links.js';
import type { Transaction } from './store.js';

/** The entity `id` leads `to` another. */
interface SameAs {
  id: string;
  to: string;
}

/** Adds the entities that no page names any longer, and whose heirs have changed. */
async function follow(tx: Transaction, nodes: NodeUpdate<EntityNode>[]): Promise<NodeUpdate<EntityNode>[]> {
  const [all, ids] = [[nodes], new Set(nodes.map(({ after }) => after.id))];
  for (let last = nodes; last.length; all.push(last)) {
    const leaders = new Map(changed(last, ['canonical', 'name']).map((node) => [node.id, node]));
    const links = (await tx.edges<SameAs>(SAME_AS, 'to', leaders.keys(), [])).filter(
      ({ id }) => !ids.has(id),
    );
    const led = new Map(links.map(({ id, to }) => [id, leaders.get(to)]));
    last = (await tx.lock('Entity', led.keys())).map((before) => {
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
  const stored = new Map((await tx.lock('Entity', ids)).map((node) => [node.id, node]));
  const leaderOf = ({ id }: EntityNode): EntityNode | undefined =>
    stored.get(standings.get(id)?.sameAs ?? '');
  const thingOf = (node: EntityNode): Pick<EntityNode, 'canonical' | 'name'> => {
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

  const linked = own.filter(({ before }) => before.canonical !== before.id).map(({ before }) => before.id);
  const links = await tx.edges<SameAs>(SAME_AS, 'from', linked, ['to']);
  const led = new Map(links.map(({ id, to }) => [id, to]));
  const relinked = own
    .map(({ before }) => ({ id: before.id, from: before.id, to: leaderOf(before)?.id }))
    .filter(({ id, to }) => to !== led.get(id));
  const nodes = await follow(tx, own);
  await tx.unlink(
    SAME_AS,
    relinked.filter(({ id }) => led.has(id)),
  );
  await tx.link(
    SAME_AS,
    relinked.flatMap(({ to, ...edge }) => (to ? { ...edge, to } : [])),
  );
  await tx.update('Entity', patchesOf(nodes));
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
  const draft = new JoinDraft((keys) => tx.lock('Tally', keys));
  await change(draft);
  const { created, updated, dropped } = draft.records.changes();
  await tx.create('Tally', created);
  await tx.update('Tally', updated);
  await tx.drop('Tally', dropped, 'is emptied');
  const standings = [...draft.standings].map(([id, standing]): [string, Standing] => [
    storableId(id),
    { ...standing, sameAs: standing.sameAs && storableId(standing.sameAs) },
  ]);
  return writeStandings(tx, new Map(standings));
}

/** Before these entities leave the graph. Any that lead to one hold its name, and so must stand alone. */
export async function unjoin(tx: Transaction, ids: string[]): Promise<void> {
  const followers = await tx.edges<SameAs>(SAME_AS, 'to', ids, []);
  const alone: Standing = { isNamed: false, joined: false, aliases: [] };
  await writeStandings(tx, new Map([...ids, ...followers.map(({ id }) => id)].map((id) => [id, alone])));
}
