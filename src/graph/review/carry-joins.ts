import type { JoinMessage } from '../../../schemas/join.js';
import type { Document } from '../../core/document.js';
import { isLocal } from '../../core/identity.js';
import { en } from '../../lang/en/index.js';
import { profileOf } from '../joins/profile.js';
import type { EntityRecord } from '../joins/records.js';
import { pageNodeId } from '../page-nodes.js';
import { bearersIn, isKeptApart, type Bearer, type Name } from './bound-names.js';
import { following } from './joins.js';
import { giveJoin, type ReviewPorts } from './review.js';
import { namesOn, tally } from './tallies.js';

/** A name that more pages use outlasts one page's edit, and a longer one there may well be a branch's. */
const FEW_PAGES = 8;

type Former = Name & { key: string; pages: number };

function spellings({ label = '', kind = 'other' }: Name): string[] {
  return [en.nameKey(label), en.nameParts(label, kind).stem].filter(Boolean);
}

function shorts({ label = '', kind, aliases }: Name): string[] {
  const cut = en.shortNames(label, kind === 'person' ? kind : 'organization');
  return [...cut, ...aliases.map((alias) => en.nameKey(alias))];
}

const meet = (some: string[], others: string[]): boolean => some.some((one) => others.includes(one));
/** By the names alone: one has taken the other's place on a page, so far less will do than for a join. */
const isCutFrom = (short: Name, long: Name): boolean => meet(spellings(short), shorts(long));
const areAlike = (a: Name, b: Name): boolean => meet(spellings(a), spellings(b));
const areAkin = (a: Name, b: Name): boolean => isCutFrom(a, b) || isCutFrom(b, a);

async function formerOf({ graph }: ReviewPorts, key: string): Promise<Former | undefined> {
  const record = { pages: 0, claims: {}, ...(await tally<EntityRecord>(graph, key)) };
  const profile = profileOf(record);
  return profile && { ...profile, key, pages: record.pages };
}

/** The one of these that has its name, or else the one that has a fuller or a shorter form of it. */
function successorOf(former: Former, bearers: Bearer[]): Bearer | undefined {
  const alike = bearers.filter((one) => areAlike(one, former));
  const akin = (one: Bearer): boolean => areAkin(one, former);
  const [successor, rival] = alike.length || former.pages > FEW_PAGES ? alike : bearers.filter(akin);
  return rival ? undefined : successor;
}

/** Those of the stored page's names that are `wanted`, and that the document has under other ids. */
async function renamed(
  ports: ReviewPorts,
  document: Document,
  wanted: (key: string) => boolean,
): Promise<[Former, Bearer][]> {
  const stored = new Set(await namesOn(ports.graph, pageNodeId(document.page)));
  if (![...stored].some(wanted)) return [];
  const now = bearersIn(document);
  const come = now.filter(({ key }) => !stored.has(key));
  const pairs: [Former, Bearer][] = [];
  for (const key of [...stored].filter((key) => wanted(key) && !now.some((one) => one.key === key))) {
    const former = await formerOf(ports, key);
    const successor = former && isLocal(former.id) && successorOf(former, come);
    if (former && successor) pairs.push([former, successor]);
  }
  return pairs;
}

/** Before `withApart`: keeps a page's namesake apart under the id that it would have now. */
export async function carryApart(ports: ReviewPorts, document: Document): Promise<void> {
  const [{ joins }, page] = [ports.verdicts, pageNodeId(document.page)];
  if (!joins.givenOn(page).length) return;
  const givenOf = (key: string): JoinMessage | undefined =>
    joins.givenOn(page).find(({ bound }) => bound?.[0]?.key === key);
  for (const [former, { key, bound }] of await renamed(ports, document, (key) => !!givenOf(key))) {
    const given = givenOf(former.key);
    if (given && !joins.apartOn(page).has(key))
      await giveJoin(ports, { ...following(given), one: key, bound: [bound] });
  }
}

/** Says the same of `successor` as of the entity with the key `from`. It never merges two items. */
export async function carryPair(
  ports: ReviewPorts,
  given: JoinMessage,
  from: string,
  { id, key, bound }: Bearer,
): Promise<void> {
  const other = given.one === from ? given.other : given.one;
  const pair = isLocal(id) ? { one: key, other } : { one: other, other: key, item: id };
  if (key === other || (given.item && !isLocal(id)) || ports.verdicts.joins.lastOn(pair)?.join) return;
  const names = [...(given.bound ?? []), bound].filter((one) => one.key === key || one.key === other);
  await giveJoin(ports, { ...following(given), ...pair, bound: names });
}

/** "Halm" was merged with "Halm Robotics", and the page now says that it meant "Halm Foods". */
async function isRivalled(
  ports: ReviewPorts,
  given: JoinMessage,
  former: Former,
  successor: Bearer,
): Promise<boolean> {
  const other =
    given.join === 'same' && (await formerOf(ports, given.one === former.key ? given.other : given.one));
  if (!other || areAlike(other, successor) || areAkin(other, successor)) return false;
  return isCutFrom(former, other) && isCutFrom(former, successor);
}

/** Gives what was said of two entities again, where an edit or a model gives one of them another id on this page. */
export async function carryJoins(ports: ReviewPorts, document: Document): Promise<void> {
  const { joins } = ports.verdicts;
  if (!joins.hasPairs) return;
  for (const [former, successor] of await renamed(ports, document, (key) => joins.pairsOf(key).length > 0))
    // A name and its namesake on this page are two things.
    if (isKeptApart(former, document.page) === isKeptApart(successor, document.page))
      for (const given of joins.pairsOf(former.key))
        if (!(await isRivalled(ports, given, former, successor)))
          await carryPair(ports, given, former.key, successor);
}
