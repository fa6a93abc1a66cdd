import { xor } from 'es-toolkit/array/xor';
import { sortedUnion } from '../../core/lists.js';
import type { Profile } from './profile.js';
import { SORTS, type Bearers, type FamilyRecord, type Records, type Shorts } from './records.js';
import { MOST_NAMESAKES, isCrowded, onlyLonger } from './resolve.js';

/** The keys of the records from which joins must be worked out again. */
export interface Unsettled {
  entities: Set<string>;
  families: Set<string>;
}

const membersOf = ({ members }: FamilyRecord): string[] => Object.keys(members);
const shortsOf = ({ members }: FamilyRecord, sorts: readonly (keyof Shorts)[] = SORTS): string[] =>
  sortedUnion(Object.values(members).flatMap((shorts) => sorts.map((sort) => shorts[sort] ?? [])));

function tallied(
  { count, sum }: Bearers = { count: 0, sum: '0' },
  key: string,
  change: number,
): Bearers | undefined {
  return count + change
    ? { count: count + change, sum: (BigInt(`0x${sum}`) ^ BigInt(`0x${key}`)).toString(16) }
    : undefined;
}

function unsettle(records: Records, key: string, { families }: Unsettled): void {
  const longer = onlyLonger(records.family(key));
  families.add(key);
  if (longer) families.add(longer);
}

/** Enters an entity in a family with its `shorts`, or without them takes it out. */
async function setMember(
  records: Records,
  key: string,
  entity: string,
  shorts: Shorts | undefined,
  unsettled: Unsettled,
): Promise<void> {
  await records.load([key]);
  const family = records.family(key);
  const before = { members: { ...family.members } };
  if (shorts) family.members[entity] = shorts;
  else delete family.members[entity];
  unsettle(records, key, unsettled);
  const members = membersOf(family);
  // A crowded family leads to none of these, so they must part now.
  if (members.length === MOST_NAMESAKES + 1) {
    for (const member of members) unsettled.entities.add(member);
    for (const short of shortsOf(before)) unsettled.families.add(short);
  }

  for (const sort of SORTS) {
    const former = shortsOf(before, [sort]);
    const changed = xor(former, shortsOf(family, [sort]));
    await records.load(changed);
    for (const shortKey of changed) {
      const short = records.family(shortKey);
      if (membersOf(short).length) unsettle(records, shortKey, unsettled);
      short[sort] = tallied(short[sort], key, former.includes(shortKey) ? -1 : 1);
    }
  }
}

/** Moves an entity to the family that its profile now calls for. */
export async function refile(
  records: Records,
  key: string,
  profile: Profile | undefined,
  unsettled: Unsettled,
): Promise<void> {
  const record = records.entity(key);
  if (record.family && record.family !== profile?.family)
    await setMember(records, record.family, key, undefined, unsettled);
  if (profile?.family) await setMember(records, profile.family, key, profile.shorts, unsettled);
  record.family = profile?.family;
  unsettled.entities.add(key);
}

/** Loads every entity that could be joined with an unsettled one, and gives their keys. */
export async function reachable(records: Records, unsettled: Unsettled): Promise<string[]> {
  const found: Unsettled = { entities: new Set(), families: new Set() };
  const unseen = (sort: keyof Unsettled, keys: string[]): string[] =>
    keys.filter((key) => !found[sort].has(key) && found[sort].add(key));
  let entities = unseen('entities', [...unsettled.entities]);
  let families = unseen('families', [...unsettled.families]);
  while (entities.length + families.length) {
    await records.load([...entities, ...families]);
    const [named, all] = [entities.map(records.entity), families.map(records.family)];
    const few = all.filter((family) => !isCrowded(family));
    const shorts = few.flatMap((family) => shortsOf(family));
    await records.load(shorts);
    const merged = named.flatMap(({ joins = {} }) =>
      Object.keys(joins).filter((key) => joins[key] === 'same'),
    );
    entities = unseen('entities', [...merged, ...few.flatMap(membersOf)]);
    families = unseen('families', [
      ...named.flatMap(({ family }) => family ?? []),
      ...all.flatMap((family) => (membersOf(family).length && onlyLonger(family)) || []),
      ...shorts.filter((key) => onlyLonger(records.family(key))),
    ]);
  }
  return [...found.entities];
}
