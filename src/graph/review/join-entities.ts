import { z } from 'zod';
import type { Join, JoinMessage } from '../../../schemas/join.js';
import { isLocal } from '../../core/identity.js';
import { sortedUnion } from '../../core/lists.js';
import { UsageError } from '../../core/ports/errors.js';
import type { GraphBrowser } from '../../core/ports/graph.js';
import { entityKey, pageRecordKey, type EntityRecord } from '../joins/records.js';
import { pageNodeId } from '../page-nodes.js';
import { storableId, storableText } from '../storable.js';
import { nameOf, type JudgePorts } from './judge.js';
import { parsed } from './mend-requests.js';
import { pageNamed } from './mend.js';
import { restatePages } from './restate.js';
import type { ReviewPorts } from './review.js';

/** Of a name that is merged with an item, so many pages are labelled again at once, and the others at their next edit. */
const MOST_PAGES = 200;
const MOST_LISTED = 8;

const Name = z.string().trim().min(1, 'must not be empty').max(2000);
/** An entity, by its id or its label, and either another or a page that names it. */
export const JoinRequest = z.object({ one: Name, other: z.union([Name, z.object({ page: Name })]) });
export type JoinRequest = z.infer<typeof JoinRequest>;

/** An entity as it stands now. */
export interface JoinedEntity {
  id: string;
  label: string;
  canonical: string;
}

const ENTITY =
  'RETURN coalesce(e.fullId, e.id) AS id, coalesce(e.label, e.id) AS label, e.canonical AS canonical';
const quoted = (text: string): string => JSON.stringify(text.slice(0, 80));

async function tally<State>(graph: GraphBrowser, id: string): Promise<Partial<State>> {
  const [row] = await graph.select('MATCH (t:Tally {id: $id}) RETURN t.state AS state', { id });
  return row ? (JSON.parse(String(row.state)) as State) : {};
}

/** An id is taken as it is. A label, in any letter case, must mean one thing that a page names now. */
async function entityCalled(graph: GraphBrowser, text: string): Promise<JoinedEntity> {
  const id = /^q\d+$/.test(text) ? text.toUpperCase() : text;
  const rows = (await graph.select(
    `MATCH (e:Entity) WHERE e.id = $id OR toLower(e.label) = toLower($label) ${ENTITY} ORDER BY id LIMIT 1000`,
    { id: storableId(id), label: storableText(text) },
  )) as unknown as JoinedEntity[];
  const given = rows.find((row) => row.id === id);
  if (given) return given;
  const named: JoinedEntity[] = [];
  for (const row of rows) if ((await tally<EntityRecord>(graph, entityKey(row.id))).named) named.push(row);
  const exact = named.filter(({ label }) => label === text);
  const [entity, ...others] = exact.length ? exact : named;
  if (!entity)
    throw new UsageError(`No page names an entity ${quoted(text)}: give its whole label, or its id`);
  if (others.some(({ canonical }) => canonical !== entity.canonical)) {
    const ids = [entity, ...others].slice(0, MOST_LISTED).map(({ id }) => JSON.stringify(id));
    throw new UsageError(
      `Several things are called ${quoted(text)}: give the id of one, such as ${ids.join(', ')}`,
    );
  }
  return others.find(({ id, canonical }) => id === canonical) ?? entity;
}

async function pagesNaming(graph: GraphBrowser, id: string): Promise<string[]> {
  const rows = await graph.select(
    `MATCH (:Entity {id: $id})<-[:SUBJECT|VALUE|QUALIFIER]-(:Fact)<-[:SUPPORTS]-(e:Evidence)-[:ON_PAGE]->(p:Page)
     WHERE e.live RETURN DISTINCT p.id AS id LIMIT ${MOST_PAGES}`,
    { id: storableId(id) },
  );
  return rows.map((row) => String(row.id));
}

/** Brings the graph into line with the last that was said of this message's pair. */
export async function applyJoin({ graph, verdicts }: ReviewPorts, message: JoinMessage): Promise<void> {
  if (message.page !== undefined) return;
  await verdicts.catchUp();
  for (
    let applied: JoinMessage | undefined;
    applied !== verdicts.joins.lastOn(message);
    await verdicts.catchUp()
  ) {
    applied = verdicts.joins.lastOn(message);
    await graph.setJoins([{ one: message.one, other: message.other, join: applied?.join ?? null }]);
  }
}

async function settle(ports: JudgePorts, message: JoinMessage): Promise<void> {
  const reading = message.page === undefined ? undefined : await ports.reading();
  await ports.log.append('verdicts', [{ key: message.one, value: Buffer.from(JSON.stringify(message)) }]);
  await ports.verdicts.catchUp();
  await applyJoin(ports, message);
  if (reading) await restatePages({ ...ports, ...reading }, message.pages);
}

/** The entities that have these keys, as far as a page names them. */
async function entitiesWith(graph: GraphBrowser, keys: string[]): Promise<JoinedEntity[]> {
  const found: unknown[] = [];
  for (const key of keys) {
    const { named } = await tally<EntityRecord>(graph, key);
    if (named)
      found.push(
        ...(await graph.select(`MATCH (e:Entity {id: $id}) ${ENTITY}`, { id: storableId(named.id) })),
      );
  }
  return found as JoinedEntity[];
}

type Subject = Pick<JoinMessage, 'one' | 'other' | 'pages' | 'page' | 'item'>;

async function pairOf({ graph }: JudgePorts, a: JoinedEntity, b: JoinedEntity): Promise<Subject> {
  if (a.id === b.id)
    throw new UsageError(
      `Both are ${quoted(a.id)}. If a page means another thing by that name, name the page instead`,
    );
  const [name, item] = isLocal(a.id) ? [a, b] : [b, a];
  const pair = { one: entityKey(name.id), other: entityKey(item.id), pages: [] };
  const teaches = isLocal(name.id) && !isLocal(item.id);
  return teaches ? { ...pair, item: item.id, pages: await pagesNaming(graph, name.id) } : pair;
}

const namesOn = async (graph: GraphBrowser, page: string): Promise<string[]> =>
  Object.keys(await tally(graph, pageRecordKey(page)));

/** Gives the entities that it bears on, as they are then. */
async function settled(ports: JudgePorts, message: JoinMessage): Promise<JoinedEntity[]> {
  const { graph } = ports;
  const { one, other, page } = message;
  const before = page === undefined ? [] : await namesOn(graph, page);
  await settle(ports, message);
  const after = page === undefined ? [other] : await namesOn(graph, page);
  return entitiesWith(graph, [...new Set([one, ...after.filter((key) => !before.includes(key))])]);
}

async function onPage(ports: JudgePorts, name: string, title: string, join: Join | null): Promise<Subject> {
  if (join === 'same') throw new UsageError('Only two entities can be merged');
  const page = pageNodeId((await pageNamed(await ports.reading(), title)).page);
  const keys = join ? await namesOn(ports.graph, page) : [...ports.verdicts.joins.apartOn(page)];
  const entities = await entitiesWith(ports.graph, keys);
  const own = entities.find(({ id, label }) => id === name || label.toLowerCase() === name.toLowerCase());
  // Once it is apart, no page may name the entity any longer.
  const one = own ? entityKey(own.id) : join ? undefined : await formerKey(ports.graph, name, keys);
  if (one === undefined)
    throw new UsageError(
      `The page ${page} has no entity ${quoted(name)}${join ? '' : ' that is kept apart'}`,
    );
  return { one, other: pageRecordKey(page), page, pages: [page] };
}

async function formerKey(graph: GraphBrowser, name: string, keys: string[]): Promise<string | undefined> {
  const rows = await graph.select(`MATCH (e:Entity) WHERE toLower(e.label) = toLower($name) ${ENTITY}`, {
    name,
  });
  return [name, ...rows.map(({ id }) => String(id))].map(entityKey).find((key) => keys.includes(key));
}

/** Says that two entities are one thing or two, or that a page means another thing by a name. Null takes that back. */
export async function joinEntities(
  ports: JudgePorts,
  request: JoinRequest,
  join: Join | null,
  reviewer: string,
): Promise<JoinedEntity[]> {
  const [{ one, other }, by, { graph, verdicts }] = [parsed(JoinRequest, request), nameOf(reviewer), ports];
  await verdicts.catchUp();
  const subject =
    typeof other === 'string'
      ? await pairOf(ports, await entityCalled(graph, one), await entityCalled(graph, other))
      : await onPage(ports, one, other.page, join);
  const last = verdicts.joins.lastOn(subject);
  if (!join && !last?.join) throw new UsageError('No reviewer has merged these two, or kept them apart');
  const pages = sortedUnion([subject.pages, last?.pages ?? []]);
  return settled(ports, { v: 1, at: new Date().toISOString(), by, ...subject, pages, join });
}

/** Takes back the reviewer's last action if that was on entities, and otherwise gives nothing. */
export async function undoJoin(ports: JudgePorts, reviewer: string): Promise<JoinedEntity[] | undefined> {
  const [{ verdicts }, by] = [ports, nameOf(reviewer)];
  await verdicts.catchUp();
  const { given, before } = verdicts.joins.lastOf(by) ?? {};
  if (!given || given.at < (verdicts.turns.lastOf(by)?.steps[0]?.given.at ?? '')) return undefined;
  return settled(ports, { ...given, join: before?.join ?? null, undoes: true });
}
