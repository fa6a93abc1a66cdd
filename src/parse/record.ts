import { digest } from '../core/identity.js';
import { BadMessageError } from '../core/ports/errors.js';
import type { BadItem, ReadItem } from '../core/ports/input.js';
import { parseObject, revisionOf } from './revision.js';
import { UNKNOWN_DATE } from './written-on.js';

export const FIELDS = [
  'text',
  'id',
  'title',
  'url',
  'date',
  'timestamp',
  'source',
  'subject',
  'kind',
] as const;
export type Field = (typeof FIELDS)[number];

/** What a user's records call each field. In JSON, `a.b` is a field within a field. */
export type FieldNames = Partial<Record<Field, string>>;

/** The others must be asked for: a feed's `source` is its publisher, and a message's `subject` its headline. */
const BY_OWN_NAME: FieldNames = {
  text: 'text',
  id: 'id',
  title: 'title',
  url: 'url',
  date: 'date',
  timestamp: 'timestamp',
};

export interface RecordSettings {
  fields?: FieldNames;
  /** The format of the records' text. By default, `text`. */
  textFormat?: string;
  source?: string;
}

export const NUMERIC_DATE = /^\s*(\d\d?)([-/.])(\d\d?)\2(\d{4})/;
export type DateOrder = 'day first' | 'month first';

/** What a record's place says of it. */
export interface RecordOrigin {
  source: string;
  timestamp: string;
  /** Keeps a file's ids apart from another's, which may both count from 1. */
  scope?: string;
  dateOrder?: DateOrder;
}

/** "Published at", "published_at" and "publishedAt" are one name. */
export const fieldKey = (name: string): string => name.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '');

export function namesOf({ fields }: RecordSettings): FieldNames & { text: string } {
  return { ...BY_OWN_NAME, ...fields, text: fields?.text ?? 'text' };
}

export function fieldOf(record: unknown, name: string): unknown {
  if (typeof record !== 'object' || record === null) return undefined;
  const entries = Object.entries(record as Record<string, unknown>);
  const own =
    entries.find(([key]) => key === name) ?? entries.find(([key]) => fieldKey(key) === fieldKey(name));
  const dot = name.indexOf('.');
  return own || dot < 0 ? own?.[1] : fieldOf(fieldOf(record, name.slice(0, dot)), name.slice(dot + 1));
}

/** Spells out a date whose order is known, and a Unix time from 2001 on, whose length tells seconds from milliseconds. */
function spelledTime(value: unknown, { dateOrder }: RecordOrigin): unknown {
  if (dateOrder && typeof value === 'string' && NUMERIC_DATE.test(value))
    return value.replace(NUMERIC_DATE, dateOrder === 'day first' ? '$4-$3-$1' : '$4-$1-$3');
  const digits = typeof value === 'number' || typeof value === 'string' ? String(value) : '';
  if (!/^1\d{9}(?:\d{3}|\.\d+)?$/.test(digits)) return value;
  return new Date(Number(digits) * (Number(digits) < 1e10 ? 1000 : 1)).toISOString();
}

/** A data frame writes 7 as 7.0 once its column has a gap. */
const wholeId = (id: unknown): unknown => (typeof id === 'string' ? id.replace(/^(\d+)\.0$/, '$1') : id);

function revisionFields(
  record: object,
  settings: RecordSettings,
  origin: RecordOrigin,
): Record<string, unknown> {
  const names = namesOf(settings);
  const given = (field: Field): unknown => {
    const value = names[field] === undefined ? undefined : fieldOf(record, names[field]);
    return (typeof value === 'string' ? value.trim() || undefined : value) ?? undefined;
  };
  const [text, id, title, timestamp] = [
    fieldOf(record, names.text),
    wholeId(given('id')),
    given('title'),
    given('timestamp'),
  ];
  const date = spelledTime(given('date'), origin);
  const isScoped =
    origin.scope && !settings.fields?.id && (typeof id === 'string' || Number.isSafeInteger(id));
  return {
    source: given('source') ?? settings.source ?? origin.source,
    pageId: isScoped
      ? `${origin.scope}:${id as string}`
      : (id ??
        (settings.fields?.id ? undefined : `h${digest(JSON.stringify([title, date, text])).slice(0, 20)}`)),
    title,
    timestamp: spelledTime(timestamp, origin) ?? origin.timestamp,
    // With no time of its own, a record is what it said when it was read last.
    ...(timestamp === undefined ? { date: date ?? UNKNOWN_DATE, factstream: { snapshot: true } } : { date }),
    kind: given('kind'),
    subject: given('subject'),
    url: given('url'),
    format: settings.textFormat ?? 'text',
    text: text === null ? '' : text,
  };
}

/** A row or an object with a user's own field names, as a revision. */
export function readRecord(record: object, settings: RecordSettings, origin: RecordOrigin): ReadItem {
  const fields = revisionFields(record, settings, origin);
  const lacks = (field: 'text' | 'id'): BadItem => ({
    reason: `it has no "${namesOf(settings)[field]}": name the field that holds its ${field}, as in --fields ${field}=NAME`,
    text: JSON.stringify({ source: fields.source, pageId: fields.pageId, record }),
  });
  if (fields.text === undefined && fields.kind === undefined) return lacks('text');
  if (fields.pageId === undefined) return lacks('id');
  try {
    if (typeof fields.pageId === 'string' && /(?:^|:)\d(?:[.,]\d+)?E\+\d+$/.test(fields.pageId))
      throw new BadMessageError('a spreadsheet has rounded its id: format that column as text');
    return { revision: revisionOf(fields) };
  } catch (error) {
    if (!(error instanceof BadMessageError)) throw error;
    return { reason: error.message, text: JSON.stringify(fields) };
  }
}

/** The record in a line or a message, or why there is none. */
export function parseRecord(json: string): { record: object } | BadItem {
  try {
    return { record: parseObject(json) };
  } catch (error) {
    if (!(error instanceof BadMessageError)) throw error;
    return { reason: error.message, text: json };
  }
}
