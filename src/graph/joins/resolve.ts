import { isLocal } from '../../core/identity.js';
import { groupBy, sortedUnion } from '../../core/lists.js';
import { compareText } from '../../core/version.js';
import { storableText } from '../storable.js';
import type { Profile } from './profile.js';
import { SORTS, type EntityRecord, type FamilyRecord } from './records.js';

/** Where more ids than this share a stem, any join is in doubt. It also bounds what a page costs. */
export const MOST_NAMESAKES = 32;

/** An entity that no page names has no profile, but reviewers' joins still lead through it. */
export interface Member extends Pick<EntityRecord, 'joins'> {
  key: string;
  profile: Profile | undefined;
}
export type NamedMember = Member & { profile: Profile };

export const isCrowded = ({ members }: FamilyRecord): boolean => Object.keys(members).length > MOST_NAMESAKES;

/** The key of the one family that this one's stem is short for. Only the surest sort counts. */
export function onlyLonger(family: FamilyRecord): string | undefined {
  const { count, sum = '' } = SORTS.map((sort) => family[sort]).find(Boolean) ?? {};
  return count === 1 ? sum.padStart(32, '0') : undefined;
}

function rankOf({ id, label = '', kind, traits }: Profile): number[] {
  const isShouted = label === label.toUpperCase() && label.includes(' ');
  const words = label.split(' ').length - (/^the /i.test(label) ? 1.5 : 0);
  return [!isLocal(id), traits.title?.length ?? 0, kind === 'organization', !isShouted, words, id.length].map(
    Number,
  );
}

/** An item comes first, then a wiki's page, a firm, and the fullest name. */
function byRank({ profile: a }: NamedMember, { profile: b }: NamedMember): number {
  const [first, second] = [rankOf(a), rankOf(b)];
  return second.map((rank, n) => rank - first[n]!).find(Boolean) ?? compareText(a.id, b.id);
}

function mayBeOne({ profile: a }: NamedMember, { profile: b }: NamedMember): boolean {
  return Object.entries(a.traits).every(([trait, ours]) => {
    const theirs = b.traits[trait] ?? [];
    const agree = (one: string): boolean =>
      theirs.some((other) => one.startsWith(other) || other.startsWith(one));
    return !ours.length || !theirs.length || ours.some(agree);
  });
}

/**
 * Namesakes of a kind are one where they could be the very same members of their family. So a "Runa Holm" with no birth date
 * joins one who has a date, but neither of two who have different ones.
 */
function beyondDoubt(family: NamedMember[]): NamedMember[][] {
  return [...groupBy(family, ({ profile }) => profile.kind).values()].flatMap((kin) => [
    ...groupBy(kin, (one) => kin.map((other) => mayBeOne(one, other)).join()).values(),
  ]);
}

const isFirm = ([first]: NamedMember[]): boolean => first?.profile.kind === 'organization';
const allAgree = (some: NamedMember[], others: NamedMember[]): boolean =>
  some.every((one) => others.every((other) => mayBeOne(one, other)));
/** It is no common noun, and has no page of its own on a wiki. */
const isBareName = ({ profile: { label = '', traits } }: NamedMember): boolean =>
  /\p{Lu}/u.test(label) && !traits.title?.length;

/** "Halm AB" is a whole name, and short for no other unless that one's pages say so. */
function mayJoinLonger(short: NamedMember[], long: NamedMember[]): boolean {
  const isAttested = long.some(({ profile }) =>
    profile.shorts.attested?.includes(short[0]?.profile.family ?? ''),
  );
  const isWhole = short.some(({ profile: { traits } }) => traits.form?.length || traits.title?.length);
  return (isAttested || (isFirm(short) && !isWhole)) && allAgree(short, long);
}

function isKeptFrom({ joins, profile }: Member, { key }: Member): boolean {
  return joins?.[key] === 'apart' || !!profile?.related.includes(key);
}

/**
 * Sorts entities into things, each with its canonical entity first. `members` must hold all that any of them could be
 * joined with. The result depends on their records alone, and not on their order.
 */
export function thingsAmong(members: Member[], familyOf: (key: string) => FamilyRecord): NamedMember[][] {
  const things = new Map(members.map((member) => [member.key, [member]]));
  function unite(a: string, b: string, isRuled = false): void {
    const [one, other] = [things.get(a), things.get(b)];
    if (!one || !other || one === other) return;
    if (!isRuled && one.some((x) => other.some((y) => isKeptFrom(x, y) || isKeptFrom(y, x)))) return;
    one.push(...other);
    for (const { key } of other) things.set(key, one);
  }
  function uniteAll(some: Member[], others: Member[]): void {
    for (const one of some) for (const other of others) unite(one.key, other.key);
  }

  for (const { key, joins = {} } of members)
    for (const [other, join] of Object.entries(joins)) if (join === 'same') unite(key, other, true);
  const named = members.filter((member): member is NamedMember => !!member.profile).sort(byRank);
  const families = new Map<string, NamedMember[][]>();
  for (const [key, family] of groupBy(named, ({ profile }) => profile.family))
    if (key && !isCrowded(familyOf(key))) families.set(key, beyondDoubt(family));
  for (const same of [...families.values()].flat()) uniteAll(same, same);
  for (const [key, groups] of families) {
    const [firm, rival] = groups.filter(isFirm);
    if (rival) continue;
    const [long, other] = families.get(onlyLonger(familyOf(key)) ?? '')?.filter(isFirm) ?? [];
    const misread = groups.filter((group) => !isFirm(group) && group.every(isBareName)).flat();
    const bearers = [...(firm ?? []), ...misread];
    const short = allAgree(bearers, bearers) ? bearers : firm;
    if (firm && short) uniteAll(firm, short);
    if (short?.length && long && !other && mayJoinLonger(firm ?? short, long)) uniteAll(long, firm ?? short);
  }
  return [...groupBy(named, ({ key }) => things.get(key)).values()];
}

/** The canonical entity's aliases, which take in all that the thing is called. */
export function otherNames(thing: NamedMember[]): string[] {
  const names = sortedUnion(
    thing.map(({ profile: { label, aliases } }) => (label ? [storableText(label), ...aliases] : aliases)),
  );
  return names.filter((name) => name !== storableText(thing[0]?.profile.label ?? ''));
}
