import type { Entity } from '../../schemas/entity.js';
import { HUMAN, typesOf } from '../facts/classes.js';
import { at } from '../lists.js';
import { byIdentity } from '../memo.js';
import { isCapitalised } from '../text/words.js';
import { bareTitle, type NamedEntity } from './linked-page.js';
import { surnameOf } from './subject-names.js';

export interface PageLink {
  text: string;
  value: NamedEntity;
  item?: Entity;
}

/** A lone common word ("hard", piped to "Hard rock") names its target only inside its link. */
function isDistinctive(name: string, { label }: NamedEntity): boolean {
  return /\p{L}/u.test(name) && (isCapitalised(name) || name.includes(' ') || name === label.toLowerCase());
}

/** Surnames that only one linked person has. Where the type is unknown, the page must not use it as a common word. */
function surnames(links: PageLink[], commonWords: Set<string>): [string, NamedEntity][] {
  const bearers = new Map<string, NamedEntity | undefined>();
  for (const { text, value, item } of links) {
    // No person's name opens with an acronym.
    const surname = /^(?!\p{Lu}{3})\p{Lu}\S+( \p{Lu}\S+){1,2}$/u.test(text) ? surnameOf(text) : undefined;
    if (!surname) continue;
    const types = typesOf(item);
    const person = types.length ? types.includes(HUMAN) : !commonWords.has(surname.toLowerCase());
    const alone = !bearers.has(surname) || bearers.get(surname)?.id === value.id;
    bearers.set(surname, person && alone ? value : undefined);
  }
  return [...bearers].filter((entry): entry is [string, NamedEntity] => entry[1] !== undefined);
}

/** The firmest kind first. */
const namesOf = byIdentity(({ text, value, item }: PageLink) => {
  const own = [value.label, bareTitle(item?.title ?? value.label)];
  const titles = isCapitalised(text) ? own : [...own, ...own.map((name) => name.toLowerCase())];
  return [titles, [text], item?.aliases ?? []].map((names) =>
    names.filter((name) => isDistinctive(name, value)),
  );
});

/** The names by which a page may mention again what it has linked. Of two claims to a name, the firmer wins. */
export function linkedNames(
  links: PageLink[],
  commonWords: Set<string>,
  { bySurname } = { bySurname: true },
): Map<string, NamedEntity> {
  const named = new Map<string, NamedEntity>();
  // The firmest claims are set last.
  for (const [name, value] of bySurname ? surnames(links, commonWords).reverse() : [])
    if (isDistinctive(name, value)) named.set(name, value);
  const lastFirst = links.toReversed();
  for (const kind of [2, 1, 0])
    for (const link of lastFirst) for (const name of at(namesOf(link), kind)) named.set(name, link.value);
  return named;
}
