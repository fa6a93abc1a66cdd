import { escapeRegExp } from 'es-toolkit/string/escapeRegExp';
import type { Kind } from '../../../schemas/encoder.js';
import type { Sentence } from '../../../schemas/prose.js';
import type { Value } from '../../../schemas/value.js';
import type { Document, Mention, Thing } from '../../core/document.js';
import { valueKey } from '../../core/identity.js';
import { at } from '../../core/lists.js';
import { UsageError } from '../../core/ports/errors.js';
import type { Span } from '../../core/span.js';
import { en } from '../../lang/en/index.js';
import { isLiteral } from '../../link/clusters.js';
import { shownValue } from '../browse/shown-facts.js';
import { nameOf, nearest, type Place } from './anchors.js';

const QUOTES = `['‘’"“”]`;

/** Finds words as people type them: in any letter case, with any spaces and quotation marks. */
function patternOf(words: string, flags = ''): RegExp {
  const body = escapeRegExp(words.trim().normalize())
    .replace(/\s+/g, '\\s+')
    .replace(new RegExp(QUOTES, 'g'), QUOTES);
  return new RegExp(`(?<![\\p{L}\\p{N}])${body}(?![\\p{L}\\p{N}])`, `iu${flags}`);
}

export function areWords(words: string, text: string | undefined): boolean {
  return text !== undefined && patternOf(words).exec(text.normalize())?.[0] === text.normalize().trim();
}

export const quoted = (words: string): string => `"${words.length > 60 ? `${words.slice(0, 60)}…` : words}"`;

/** The number of the one sentence that has these words. */
export function sentenceWith({ prose }: Document, words: string): number {
  const pattern = patternOf(words);
  const having = prose.sentences.flatMap(({ text }, n) =>
    pattern.test(text.normalize()) ? [{ text, n }] : [],
  );
  const whole = having.find(({ text }) => areWords(words, text));
  const texts = new Set(having.map(({ text }) => text));
  if (whole ?? texts.size === 1) return (whole ?? at(having, 0)).n;
  throw new UsageError(
    texts.size
      ? `${texts.size} sentences of the page have ${quoted(words)}: give more of the one that states the fact`
      : `No sentence of the page has ${quoted(words)}. Give words of one sentence, as the page has them without markup. For a sentence of your own, read it in as a file first`,
  );
}

/** Where a sentence has these words, or the date that they stand for, as "1990-03-04" does. */
function spansOf({ text, relativeDates = [] }: Sentence, words: string): Span[] {
  const dates = [...en.datesIn(text), ...relativeDates].filter((span) => {
    const time = en.timeAt(text, span, relativeDates);
    return time && shownValue(time.value).label === words;
  });
  const found = [...text.matchAll(patternOf(words, 'g'))].map(({ index, 0: { length } }) => ({
    start: index,
    end: index + length,
  }));
  return [...dates.map(({ start, end }) => ({ start, end })), ...found];
}

/** What those words are, as the first of the kinds that they can be. */
function kindAt(
  { text, relativeDates = [] }: Sentence,
  span: Span,
  kinds: readonly Kind[],
): Kind | undefined {
  const isDate = [...en.datesIn(text), ...relativeDates].some(
    (date) => date.start <= span.start && span.end <= date.end,
  );
  const isNumber = /^\P{L}*\d/u.test(text.slice(span.start, span.end));
  const name = kinds.find((kind) => kind !== 'reference' && !isLiteral({ kind }));
  const mayBeTime = isDate || (isNumber && !kinds.includes('quantity'));
  if (kinds.includes('time') && mayBeTime && en.timeAt(text, span, relativeDates)) return 'time';
  if (kinds.includes('quantity') && (isNumber || !name) && en.quantityAt(text, span)) return 'quantity';
  return isDate ? undefined : name;
}

function isNamed({ value, mentions }: Thing, words: string): boolean {
  const names = mentions.filter(({ kind }) => kind !== 'reference').map(({ text }) => text);
  return (
    valueKey(value) === words.trim() ||
    [shownValue(value).label, ...names].some((name) => areWords(words, name))
  );
}

function fits({ value }: Thing, kinds: readonly Kind[]): boolean {
  return value.type === 'time' || value.type === 'quantity'
    ? kinds.includes(value.type)
    : kinds.some((kind) => !isLiteral({ kind }));
}

/**
 * Where the page names something, as near to the `main` sentence as may be. It is asked for by its value, or by its
 * id, label or words. Words that the encoder took for nothing, or for part of a longer name, will do too.
 */
export function locate(
  document: Document,
  wanted: string | Value,
  kinds: readonly Kind[],
  main: number,
): Place | undefined {
  const words = typeof wanted === 'string' ? wanted : shownValue(wanted).label;
  const things = [...new Set(document.things.values())];
  const same =
    typeof wanted === 'string' ? [] : things.filter(({ value }) => valueKey(value) === valueKey(wanted));
  const named = same.length ? same : things.filter((thing) => fits(thing, kinds) && isNamed(thing, words));
  const mention = nearest(
    named.flatMap(({ mentions }): Mention[] => mentions),
    main,
  );
  const known = mention && nameOf(document.things.get(mention)!, main);
  if (known && (same.length || mention.sentence === main)) return known;

  const unmarked = document.prose.sentences.flatMap((one, sentence) =>
    spansOf(one, words).flatMap((span): Place[] => {
      const kind = kindAt(one, span, kinds);
      return kind ? [{ sentence, ...span, kind }] : [];
    }),
  );
  const near = nearest(unmarked, main);
  return near?.sentence === main ? near : (known ?? near);
}
