import { stringify } from 'csv-stringify/sync';
import type { Fact } from '../../../schemas/fact.js';
import { revisionUrl } from '../browse/revision-url.js';
import { describeQualifiers, shownValue } from '../browse/shown-facts.js';
import { escapeControls } from './controls.js';

/** A number in all its digits, which may be more than a `number` holds. */
class Decimal {
  constructor(readonly digits: string) {}
}

/** With no line break at its end. Text that a spreadsheet would take for a formula gets an apostrophe before it. */
function csvLine(cells: readonly unknown[]): string {
  const plain = (value: number | boolean | string): { value: string; escape_formulas: false } => ({
    value: String(value),
    escape_formulas: false,
  });
  const object = (value: object): ReturnType<typeof plain> | string =>
    value instanceof Decimal ? plain(value.digits) : JSON.stringify(value);
  const line = stringify([cells], {
    escape_formulas: true,
    eof: false,
    quoted_match: /[\r\n;\t]/,
    cast: { number: plain, boolean: plain, object },
  });
  return escapeControls(line);
}

export function csvTable(rows: readonly Record<string, unknown>[]): string {
  const names = Object.keys(rows[0] ?? {});
  return [names, ...rows.map((row) => names.map((name) => row[name]))].map(csvLine).join('\n');
}

const COLUMNS: Record<string, (fact: Fact) => unknown> = {
  id: ({ id }) => id,
  subject: ({ subject }) => subject.id,
  subjectLabel: ({ subject }) => subject.label,
  property: ({ property }) => property,
  propertyLabel: ({ propertyLabel }) => propertyLabel,
  valueType: ({ value }) => value.type,
  value: ({ value }) =>
    value.type === 'entity'
      ? value.id
      : value.type === 'quantity' && /^[+-]?[\d.]+$/.test(value.amount)
        ? new Decimal(value.amount.replace('+', ''))
        : shownValue(value).label,
  valueLabel: ({ value }) => shownValue(value).label,
  qualifiers: ({ qualifiers }) => describeQualifiers(qualifiers),
  confidence: ({ confidence }) => confidence,
  wikidata: ({ wikidata }) => wikidata,
  verdict: ({ verdict }) => verdict,
  page: ({ evidence: [first] }) => first && (first.title ?? `${first.source}:${first.pageId}`),
  url: ({ evidence: [first] }) => first && revisionUrl(first),
  sentences: ({ evidence: [first] }) => first?.sentences.join(' '),
  inferred: ({ inferred = false }) => inferred,
  subjectCanonical: ({ subject }) => subject.canonical ?? subject.id,
  valueCanonical: ({ value }) => (value.type === 'entity' ? (value.canonical ?? value.id) : undefined),
};

export const CSV_HEADER = csvLine(Object.keys(COLUMNS));

export const csvOf = (fact: Fact): string => csvLine(Object.values(COLUMNS).map((cell) => cell(fact)));
