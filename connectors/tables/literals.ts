import type { QuantityValue, TimeValue } from '../../schemas/value.js';
import { PRECISION, timeValue } from '../../src/core/time.js';
import { monthNumber } from '../../src/lang/en/months.js';
import { findQuantities } from '../../src/lang/en/quantities.js';
import { findTimes } from '../../src/lang/en/times.js';
import { RowError } from './sheet.js';

/** Reads one cell of a column. It gives nothing for a cell of another type, and throws `RowError` for an ambiguous one. */
export type CellReader<T> = (cell: string) => T | undefined;

const LONGEST_LITERAL = 80;
const CLOCK = /(?:T|,? )\d\d?:\d\d[\d:.]*(?: ?[AP]M)?(?: ?(?:Z|UTC|[+-]\d\d:?\d\d))?$/i;
const YEAR_FIRST = /^(\d{4})(?:[-/.](\d\d?)[-/.](\d\d?)|[-/](\d\d?))$/;
const YEAR_LAST = /^(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4})$/;
const MONTH_AND_YEAR = /^(\d\d?)[-/](\d{4})$/;
const SHORT_YEAR = /^(?:\d\d?([-/.])\d\d?\1|(?:\d\d?[- ])?[a-z]{3}[- ])\d\d$/i;
const NAMED_MONTH = /^(?:(\d\d?)[-/ ])?([a-z]{3})[-/ ](\d{4})$/i;

const whole = <T>(found: { start: number; end: number; value: T }[], text: string): T | undefined =>
  found.find(({ start, end }) => end - start === text.length)?.value;

function dateOf(cell: string, year: number, month?: number, day?: number): TimeValue {
  const date = new Date(Date.UTC(year + 400, (month ?? 1) - 1, day ?? 1));
  if (date.getUTCMonth() + 1 !== (month ?? 1)) throw new RowError(`"${cell}" is no date of the calendar`);
  const precision = day ? PRECISION.day : month ? PRECISION.month : PRECISION.year;
  return timeValue({ year, month: month ?? 0, day: day ?? 0 }, precision, year < 1582);
}

/** Whether "03/04/2019" has its day or its month first is settled by the column's other dates. */
export function dateReader(column: readonly string[]): CellReader<TimeValue> {
  const short = column.filter(({ length }) => length <= LONGEST_LITERAL);
  const numeric = short.map((cell) => YEAR_LAST.exec(cell.replace(CLOCK, '')));
  const hasDayFirst = numeric.some((parts) => Number(parts?.[1]) > 12);
  const hasMonthFirst = numeric.some((parts) => Number(parts?.[3]) > 12);
  return (cell) => {
    if (cell.length > LONGEST_LITERAL) return undefined;
    const text = cell.normalize('NFKC').replace(CLOCK, '');
    let parts: RegExpExecArray | null;
    if (/^[1-9]\d{2,3}(?:\.0)?$/.test(text)) return dateOf(cell, Number(text));
    if ((parts = YEAR_FIRST.exec(text)))
      return dateOf(cell, Number(parts[1]), Number(parts[2] ?? parts[4]), parts[3] ? +parts[3] : undefined);
    if ((parts = MONTH_AND_YEAR.exec(text))) return dateOf(cell, Number(parts[2]), Number(parts[1]));
    if ((parts = NAMED_MONTH.exec(text)) && monthNumber(parts[2]!))
      return dateOf(cell, Number(parts[3]), monthNumber(parts[2]!), parts[1] ? +parts[1] : undefined);
    if (SHORT_YEAR.test(text)) throw new RowError(`"${cell}" has no century: write it as YYYY-MM-DD`);
    if (!(parts = YEAR_LAST.exec(text))) return whole(findTimes(text), text);
    const [a, b, year] = [Number(parts[1]), Number(parts[3]), Number(parts[4])];
    if (a > 12 || a === b || parts[2] === '.') return dateOf(cell, year, b, a);
    if (b > 12) return dateOf(cell, year, a, b);
    if (hasDayFirst !== hasMonthFirst)
      return hasDayFirst ? dateOf(cell, year, b, a) : dateOf(cell, year, a, b);
    throw new RowError(`"${cell}" may have its day or its month first: write it as YYYY-MM-DD`);
  };
}

/** A mark that can only be a decimal one: other than three digits follow it, or the other mark groups the thousands. */
const DECIMAL_COMMA = /\d,(?:\d\d?|\d{4,})(?![\d,.])|\d\.\d{3}(?:,|\.\d{3})|(?<![\d,.])0,\d/;
const DECIMAL_POINT = /\d\.(?:\d\d?|\d{4,})(?![\d,.])|\d,\d{3}(?:\.|,\d{3})|(?<![\d,.])0\.\d/;

const SCIENTIFIC = /^[+-]?\d+(?:[.,]\d+)?E[+-]?\d+$/i;
/** From here on a spreadsheet writes an exponent of its own accord, and drops digits. */
const ROUNDED_FROM = 1e11;

function scientific(cell: string): QuantityValue {
  const number = Number(cell.replace(',', '.'));
  if (Math.abs(number) >= ROUNDED_FROM)
    throw new RowError(`"${cell}" may have lost digits: format its column as numbers, and save it again`);
  const style = { useGrouping: false, signDisplay: 'always', maximumSignificantDigits: 15 } as const;
  return { type: 'quantity', amount: number.toLocaleString('en', style), unit: '1' };
}

/** A spreadsheet parts cells by semicolons where the comma may be the decimal mark. "1,200" then needs the column's other numbers. */
export function numberReader(column: readonly string[], delimiter: string): CellReader<QuantityValue> {
  const hasComma = column.some((cell) => DECIMAL_COMMA.test(cell));
  const hasPoint = column.some((cell) => DECIMAL_POINT.test(cell));
  const isUnsettled = hasComma === hasPoint && (hasComma || delimiter === ';');
  return (written) => {
    if (written.length > LONGEST_LITERAL) return undefined;
    const cell = written.replace(/[０-９．，]/g, (wide) => wide.normalize('NFKC'));
    if (SCIENTIFIC.test(cell)) return scientific(cell);
    const isComma = DECIMAL_COMMA.test(cell) || (hasComma && !DECIMAL_POINT.test(cell));
    const marked = isComma ? cell.replaceAll('.', '').replace(',', '.') : cell;
    const text = marked.replace(/^\+/, '').replace(/(?<=\d)[ '’](?=\d{3}(?!\d))/g, '');
    const value = whole(findQuantities(text), text);
    if (
      value &&
      isUnsettled &&
      /\d[,.]\d/.test(cell) &&
      !DECIMAL_COMMA.test(cell) &&
      !DECIMAL_POINT.test(cell)
    )
      throw new RowError(`"${cell}" may have decimals or thousands: write it with no mark for thousands`);
    return value;
  };
}
