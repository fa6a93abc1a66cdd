import type { Entity } from '../../schemas/entity.js';
import { HUMAN, typesOf } from '../facts/classes.js';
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

/** The names by which a page may mention again what it has linked. Of two claims to a name, the firmer wins. */
export function linkedNames(
  links: PageLink[],
  commonWords: Set<string>,
  { bySurname } = { bySurname: true },
): Map<string, NamedEntity> {
  const named = (namesOf: (link: PageLink) => string[]): [string, NamedEntity][] =>
    links.flatMap((link) => namesOf(link).map((name): [string, NamedEntity] => [name, link.value]));
  const claims = [
    ...named(({ text, value, item }) => {
      const own = [value.label, bareTitle(item?.title ?? value.label)];
      return isCapitalised(text) ? own : [...own, ...own.map((name) => name.toLowerCase())];
    }),
    ...named(({ text }) => [text]),
    ...named(({ item }) => item?.aliases ?? []),
    ...(bySurname ? surnames(links, commonWords) : []),
  ];
  return new Map(claims.filter(([name, value]) => isDistinctive(name, value)).reverse());
}
