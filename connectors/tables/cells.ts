import type { Kind } from '../../schemas/encoder.js';
import { RowError, type Row } from './sheet.js';

/** What databases and data frames write for no value. "Nan" and "Nat" are names. */
const NOTHING = /^(?:[Nn]ull|NULL|[Nn]one|NONE|nan|NaN|NaT|#?(?:n\/a|N\/[Aa])|\\N|[-–—?]+)$/;

const synonyms = <T>(table: [T, string][]): Map<string, T> =>
  new Map(table.flatMap(([meaning, words]) => words.split(' ').map((word) => [word, meaning])));

const THING_KINDS = synonyms<Kind>([
  ['person', 'person people human'],
  ['organization', 'organization organisation org company firm'],
  ['place', 'place location city town country'],
  ['work', 'work'],
  ['event', 'event'],
  ['product', 'product'],
  ['other', 'other'],
]);
const VALUE_KINDS = new Map([
  ...THING_KINDS,
  ...synonyms<Kind>([
    ['time', 'date time year'],
    ['quantity', 'number quantity'],
  ]),
]);
const ANSWERS = synonyms([
  [true, 'yes y true t 1 x'],
  [false, 'no n false f 0'],
]);

export function optionalCell({ cells }: Row, column: string): string | undefined {
  const cell = cells.get(column);
  return cell === undefined || NOTHING.test(cell) ? undefined : cell;
}

function choice<T>(choices: ReadonlyMap<string, T>, expected: string) {
  return (row: Row, column: string): T | undefined => {
    const cell = optionalCell(row, column);
    const chosen = choices.get(cell?.normalize('NFKC').toLowerCase().replace(/\.$/, '') ?? '');
    if (cell && chosen === undefined)
      throw new RowError(`its ${column} is "${cell}", and must be ${expected}`);
    return chosen;
  };
}

const THINGS = 'person, organization, place, work, event, product';
export const thingKind = choice(THING_KINDS, `${THINGS} or other`);
export const valueKind = choice(VALUE_KINDS, `${THINGS}, other, date or number`);
export const yesOrNo = choice(ANSWERS, 'yes or no');

/** The item or property that a row equals: the one in its `wikidata` column, or else its own id if that looks like one. */
export function wikidataId(row: Row, letter: 'Q' | 'P'): string | undefined {
  const [cell, pattern] = [optionalCell(row, 'wikidata'), `${letter}[1-9]\\d*$`];
  if (!cell) return new RegExp(`^${pattern}`).exec(row.cells.get('id') ?? '')?.[0];
  const id = new RegExp(`(?<=^|[/:])${pattern}`, 'i').exec(cell)?.[0];
  if (!id) throw new RowError(`its wikidata is "${cell}", and must be an id such as ${letter}69`);
  return id.toUpperCase();
}
