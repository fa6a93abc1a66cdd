import { words } from 'es-toolkit/string/words';

export type LiteralKind = 'time' | 'quantity' | 'year or number';

const isYear = (cell: string): boolean => /^(?:1\d|20)\d\d(?:\.0)?$/.test(cell);
const listed = (all: string): Set<string> => new Set(all.split(' '));

const OF_TIME = listed(
  'year yr date time since until when season born birth died death founded founding established inception incorporated formed ' +
    'built opened closed dissolved launched released published signed elected joined started ended',
);
const OF_NUMBER = listed(
  'number num count total amount quantity per employees staff headcount members population size capacity ' +
    'price cost value revenue sales profit budget shares length height weight area elevation',
);
/** Wikidata's commonest properties of each kind. */
const PROPERTIES = {
  time: /\bP(?:569|570|571|576|577|580|582|585|1619)\b/,
  quantity: /\bP(?:1082|1114|1128|2044|2139)\b/,
};

/** What a column of numbers holds. Where every one of them may be a year, only its `name` can tell. */
export function numbersKind(cells: readonly string[], name: string): LiteralKind {
  if (!cells.every(isYear)) return 'quantity';
  const parts = words(name).map((word) => word.toLowerCase());
  const isTime = PROPERTIES.time.test(name) || parts.some((word) => OF_TIME.has(word));
  const isNumber = PROPERTIES.quantity.test(name) || parts.some((word) => OF_NUMBER.has(word));
  return isTime === isNumber ? 'year or number' : isTime ? 'time' : 'quantity';
}
