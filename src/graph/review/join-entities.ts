import { z } from 'zod';
import type { BoundName, Join, JoinMessage } from '../../../schemas/join.js';
import type { PageRef } from '../../../schemas/version.js';
import { digest, isLocal } from '../../core/identity.js';
import { sortedUnion } from '../../core/lists.js';
import { UsageError } from '../../core/ports/errors.js';
import type { GraphBrowser } from '../../core/ports/graph.js';
import { entityKey, pageRecordKey, type EntityRecord } from '../joins/records.js';
import { pageNodeId } from '../page-nodes.js';
import { storableId, storableText } from '../storable.js';
import { boundName, pageOfName } from './bound-names.js';
import { nameOf, type JudgePorts } from './judge.js';
import { parsed } from './mend-requests.js';
import { pageNamed } from './mend.js';
import { restatePages } from './restate.js';
import { giveJoin } from './review.js';
import { namesOn, pagesNaming, sentencesAbout, tally } from './tallies.js';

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

async function settle(ports: JudgePorts, message: JoinMessage): Promise<void> {
  const reading = message.page === undefined ? undefined : await ports.reading();
  const moved = ports.verdicts.joins.followersOf(message).flatMap(({ page }) => page ?? []);
  const pages = sortedUnion([message.pages, moved]);
  await giveJoin(ports, { ...message, pages });
  if (reading) await restatePages({ ...ports, ...reading }, pages);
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

type Subject = Pick<JoinMessage, 'one' | 'other' | 'pages' | 'page' | 'bound' | 'item'>;

async function boundOn(graph: GraphBrowser, { id, label }: JoinedEntity, page: PageRef): Promise<BoundName> {
  return boundName(page, label, (await sentencesAbout(graph, id, pageNodeId(page))).map(digest).sort());
}

/** Nothing unless its id holds only within a page. */
async function ifBound(graph: GraphBrowser, entity: JoinedEntity): Promise<BoundName[]> {
  const { named, family } = await tally<EntityRecord>(graph, entityKey(entity.id));
  const page = named?.source === undefined || family ? undefined : pageOfName(entity, named.source);
  return page ? [await boundOn(graph, entity, page)] : [];
}

async function pairOf({ graph }: JudgePorts, a: JoinedEntity, b: JoinedEntity): Promise<Subject> {
  if (a.id === b.id)
    throw new UsageError(
      `Both are ${quoted(a.id)}. If a page means another thing by that name, name the page instead`,
    );
  const [name, item] = isLocal(a.id) ? [a, b] : [b, a];
  const bound = [...(await ifBound(graph, a)), ...(await ifBound(graph, b))];
  const pair = { one: entityKey(name.id), other: entityKey(item.id), pages: [], bound };
  const teaches = isLocal(name.id) && !isLocal(item.id);
  return teaches ? { ...pair, item: item.id, pages: await pagesNaming(graph, name.id) } : pair;
}

/** Gives the entities that it bears on, as they are then. */
async function settled(
  ports: JudgePorts,
  message: JoinMessage,
  { one, other, page }: Subject = message,
): Promise<JoinedEntity[]> {
  const { graph } = ports;
  const before = page === undefined ? [] : await namesOn(graph, page);
  await settle(ports, message);
  const after = page === undefined ? [other] : await namesOn(graph, page);
  return entitiesWith(graph, [...new Set([one, ...after.filter((key) => !before.includes(key))])]);
}

async function onPage(ports: JudgePorts, name: string, title: string, join: Join | null): Promise<Subject> {
  if (join === 'same') throw new UsageError('Only two entities can be merged');
  const stored = await pageNamed(await ports.reading(), title);
  const page = pageNodeId(stored.page);
  const subject = { other: pageRecordKey(page), page, pages: [page] };
  const called = async (keys: string[]): Promise<JoinedEntity | undefined> =>
    (await entitiesWith(ports.graph, keys)).find(
      ({ id, label }) => id === name || label.toLowerCase() === name.toLowerCase(),
    );
  const own = join && (await called(await namesOn(ports.graph, page)));
  if (own)
    return { ...subject, one: entityKey(own.id), bound: [await boundOn(ports.graph, own, stored.page)] };
  // Once it is apart, no page may name the entity any longer.
  for (const { one, bound = [] } of join ? [] : ports.verdicts.joins.givenOn(page))
    if (one === entityKey(name) || (await called([one, ...bound.map(({ key }) => key)])))
      return { ...subject, one, bound };
  throw new UsageError(`The page ${page} has no entity ${quoted(name)}${join ? '' : ' that is kept apart'}`);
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
  // To clear a verdict under any of its ids clears it under all.
  const judged = (!join && last?.follows && verdicts.joins.lastOn(last.follows)) || subject;
  const pages = sortedUnion([subject.pages, judged.pages, last?.pages ?? []]);
  const message = { ...judged, v: 1 as const, at: new Date().toISOString(), by, pages, join };
  return settled(ports, { ...message, follows: undefined, undoes: undefined }, subject);
}

/** Takes back the reviewer's last action if that was on entities, and otherwise gives nothing. */
export async function undoJoin(ports: JudgePorts, reviewer: string): Promise<JoinedEntity[] | undefined> {
  const [{ verdicts }, by] = [ports, nameOf(reviewer)];
  await verdicts.catchUp();
  const { given, before } = verdicts.joins.lastOf(by) ?? {};
  if (!given || given.at < (verdicts.turns.lastOf(by)?.steps[0]?.given.at ?? '')) return undefined;
  return settled(ports, { ...given, join: before?.join ?? null, undoes: true });
}
