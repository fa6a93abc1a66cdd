import type { Entity } from '../../../schemas/entity.js';
import type { Sentence } from '../../../schemas/prose.js';
import type { Value } from '../../../schemas/value.js';
import { HUMAN, typesOf } from '../../../src/core/classes.js';
import { DEGREES } from '../../../src/lang/en/degrees.js';
import { en } from '../../../src/lang/en/index.js';
import { overlaps, type Span } from '../../../src/core/span.js';
import type { Article } from './article.js';

export interface Mention extends Span {
  sentence: number;
  value: Value;
  isPerson: boolean;
}

const OF_PEOPLE = ['P26', 'P527', 'P1365', 'P1366'];
const WORD = /[\p{L}\p{M}\p{N}]+|\S/gu;
/** In words. */
const LONGEST_NAME = 12;
/** Aliases that mostly mean something else. */
const VAGUE = /^(?:\p{Ll}+|House|Senate|Representative|Senator|Assembly|Democrats|Republicans|.)$/u;

export const unbracketed = (title: string): string => title.replace(/ \(.*\)$/, '');
const surnameOf = (name: string): string =>
  name
    .replace(/,? (?:[JS]r\.?|I+|IV)$/, '')
    .split(' ')
    .at(-1) ?? name;

/** How prose may spell a statement's value. */
function spellingsOf({ label = '', aliases }: Entity): string[] {
  const names = [label, ...aliases.filter((alias) => !VAGUE.test(alias)), ...(DEGREES[label] ?? [])];
  const short = label.replace(/, .*| (?:Records|music)$/, '');
  const initials = names.flatMap((name) => ['U.S.', 'US'].map((us) => name.replace('United States', us)));
  return [...new Set([...names, short, ...initials])];
}

/** Whether the words around a span make it part of a longer name. */
function isFragment(text: string, { start, end }: Span, isFullName: boolean): boolean {
  if (/^(?: \p{Lu}|-\p{L})/u.test(text.slice(end, end + 2))) return true;
  const before = text.slice(Math.max(0, start - 30), start);
  return !isFullName && /(?: \p{Lu}[\p{L}.]* (?:of )?|\p{L}-)$/u.test(before);
}

/** What the links and names of one page stand for. */
class Names {
  readonly #article: Article;
  readonly #people: Set<string>;
  readonly #valuesByKey = new Map<string, Entity>();
  readonly #items = new Map<string, Entity>();
  readonly #firstWords = new Set<string>();

  constructor(article: Article) {
    this.#article = article;
    const { title, subject, statements, sentences, values } = article;
    const claims = statements.flatMap((statement) => [statement, ...statement.qualifiers]);
    const idsOf = (properties: string[]): string[] =>
      claims.flatMap(({ property, value }) =>
        value.type === 'entity' && properties.includes(property) ? value.id : [],
      );
    this.#people = new Set(idsOf(OF_PEOPLE));
    const commonNouns = idsOf(['P136', 'P410']);

    // The first thing to claim a name keeps it.
    const lead = sentences[0];
    const bold = lead?.bold.map(({ start, end }) => lead.text.slice(start, end)) ?? [];
    this.#add(subject, [unbracketed(title), subject.label ?? '', ...subject.aliases, ...bold]);
    if (this.isPerson(subject)) this.#add(subject, [surnameOf(unbracketed(title))]);
    for (const namesOf of [({ label = '' }: Entity) => [label], spellingsOf])
      for (const item of values.values()) {
        const names = namesOf(item);
        this.#add(item, commonNouns.includes(item.id) ? names.flatMap((n) => [n, n.toLowerCase()]) : names);
        for (const key of names.map((name) => en.nameKey(name)))
          this.#valuesByKey.set(key, this.#valuesByKey.get(key) ?? item);
      }
    for (const { text, links } of sentences)
      for (const link of links) {
        const written = text.slice(link.start, link.end);
        const item = this.target(link.title, written);
        const label = item.label ?? '';
        const isName = values.has(item.id) || en.nameKey(label).startsWith(en.nameKey(written));
        this.#add(item, [label, ...(isName && !VAGUE.test(written) ? [written] : [])]);
      }
    const people = [...new Set(this.#items.values())].filter((item) => this.isPerson(item));
    for (const person of people) {
      const surname = surnameOf(person.label ?? '');
      if (people.every((other) => other.id === person.id || surnameOf(other.label ?? '') !== surname))
        this.#add(person, [surname]);
    }
  }

  #add(item: Entity, names: string[]): void {
    for (const name of names.filter((name) => /\p{L}/u.test(name) && !this.#items.has(name))) {
      this.#items.set(name, item);
      this.#firstWords.add(name.match(WORD)?.[0] ?? '');
    }
  }

  isPerson(item: Entity): boolean {
    return this.#people.has(item.id) || typesOf(item).includes(HUMAN);
  }

  /** A dump knows no redirects, and the encoder sees no link's target, so a value's namesake counts as the value. */
  target(title = '', written: string): Entity {
    const { subject, linked, values } = this.#article;
    const item = linked.get(title) ?? { id: title, label: unbracketed(title), aliases: [], statements: [] };
    if (item.id === subject.id || values.has(item.id)) return item;
    const [byLabel, byText] = [item.label ?? '', written].map((name) =>
      this.#valuesByKey.get(en.nameKey(name)),
    );
    return byLabel ?? byText ?? item;
  }

  /** The longest known names that stand whole in a sentence, outside the spans that are taken. */
  repeatsIn(text: string, taken: Span[]): (Span & { item: Entity })[] {
    const words = Array.from(text.matchAll(WORD), ({ 0: word, index }) => ({ word, index }));
    const found: (Span & { item: Entity })[] = [];
    words.forEach(({ word, index: start }, n) => {
      if (!this.#firstWords.has(word) || start < (found.at(-1)?.end ?? 0)) return;
      for (const last of words.slice(n, n + LONGEST_NAME).reverse()) {
        const span = { start, end: last.index + last.word.length };
        const item = this.#items.get(text.slice(start, span.end));
        if (!item || taken.some((other) => overlaps(other, span))) continue;
        if (!isFragment(text, span, last.index > start && this.isPerson(item))) found.push({ ...span, item });
        return;
      }
    });
    return found;
  }
}

function mentionsIn({ text, links }: Sentence, sentence: number, names: Names): Mention[] {
  const named = ({ start, end }: Span, item: Entity): Mention => ({
    start,
    end,
    sentence,
    value: { type: 'entity', id: item.id, label: item.label },
    isPerson: names.isPerson(item),
  });
  // As in serving, a link outranks a date, unless it lies inside the date.
  const dates = en.datesIn(text);
  const found = links
    .filter((link) => !dates.some(({ start, end }) => start <= link.start && link.end <= end))
    .map((link) => named(link, names.target(link.title, text.slice(link.start, link.end))));
  for (const { start, end } of dates.filter((date) => !found.some((link) => overlaps(link, date)))) {
    const time = en.timeAt(text, { start, end });
    if (time) found.push({ start, end, sentence, value: time.value, isPerson: false });
  }
  found.push(...names.repeatsIn(text, found).map((repeat) => named(repeat, repeat.item)));
  return found.sort((a, b) => a.start - b.start);
}

/** By sentence: links, dates, and the plain names of the subject, of its statements' values and of linked things. */
export function mentionsOf(article: Article): Mention[][] {
  const names = new Names(article);
  return article.sentences.map((sentence, n) => mentionsIn(sentence, n, names));
}
