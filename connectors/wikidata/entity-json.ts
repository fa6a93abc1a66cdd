import type { Entity, Statement } from '../../schemas/entity.js';
import { JULIAN, type Qualifier, type Value } from '../../schemas/value.js';
import { PRECISION, timeParts, timeValue } from '../../src/core/time.js';
import type { Shape } from './json-parts.js';

export const DEFAULT_SITE = 'enwiki';

type Json = Record<string, unknown>;

/** Wikibase writes an empty map as `[]`. */
const map = (json: unknown): Json =>
  typeof json === 'object' && json !== null && !Array.isArray(json) ? (json as Json) : {};
const list = (json: unknown): unknown[] => (Array.isArray(json) ? json : []);
const string = (json: unknown): string | undefined => (typeof json === 'string' && json ? json : undefined);
const integer = (json: unknown): number =>
  typeof json === 'number' ? Math.trunc(json) : parseInt(string(json) ?? '');
const lastSegment = (uri: string): string => uri.slice(uri.lastIndexOf('/') + 1);

const ID_PREFIXES: Json = { item: 'Q', property: 'P' };

function entityValue(json: Json): Value | undefined {
  // Dumps from before 2016 have only the number.
  const prefix = string(ID_PREFIXES[string(json['entity-type']) ?? 'item']) ?? '';
  const id = string(json.id) ?? `${prefix}${integer(json['numeric-id'])}`;
  return /^[QP]\d+$/.test(id) ? { type: 'entity', id } : undefined;
}

function time(json: Json): Value | undefined {
  const parts = timeParts({ time: string(json.time) ?? '' });
  const precision = integer(json.precision);
  if (!Number.isSafeInteger(parts.year) || !(precision >= 0)) return undefined;
  if (parts.month > 12 || parts.day > 31) return undefined;
  // A value may claim a day's precision and still give no day.
  const given = parts.month === 0 ? PRECISION.year : parts.day === 0 ? PRECISION.month : PRECISION.day;
  const julian = lastSegment(string(json.calendarmodel) ?? '') === lastSegment(JULIAN);
  return timeValue(parts, Math.min(precision, given), julian);
}

function quantity(json: Json): Value | undefined {
  const amount = string(json.amount) ?? '';
  if (!/^[+-]?\d+(?:\.\d+)?$/.test(amount)) return undefined;
  const unit = lastSegment(string(json.unit) ?? '1');
  return { type: 'quantity', amount: /^\d/.test(amount) ? `+${amount}` : amount, unit };
}

/** A `somevalue` or `novalue` snak has no datavalue. External ids, media and URLs are strings of other datatypes. */
function snakValue(snak: Json): Value | undefined {
  const { type, value } = map(snak.datavalue);
  if (type === 'wikibase-entityid') return entityValue(map(value));
  if (type === 'time') return time(map(value));
  if (type === 'quantity') return quantity(map(value));
  const isText = type === 'string' && (snak.datatype ?? 'string') === 'string';
  return isText && typeof value === 'string' ? { type: 'string', value } : undefined;
}

function qualifiers(json: unknown): Pick<Statement, 'qualifiers' | 'unread'> {
  const [read, unread] = [[] as Qualifier[], new Set<string>()];
  for (const [property, snaks] of Object.entries(map(json)))
    for (const snak of list(snaks)) {
      const value = snakValue(map(snak));
      if (value) read.push({ property, value });
      else unread.add(property);
    }
  return { qualifiers: read, ...(unread.size > 0 && { unread: [...unread] }) };
}

function statements(json: unknown): Pick<Entity, 'statements' | 'deprecated' | 'unread'> {
  const [read, deprecated, unread] = [[] as Statement[], [] as Qualifier[], new Set<string>()];
  for (const [property, claims] of Object.entries(map(json)))
    for (const claim of list(claims).map(map)) {
      const value = snakValue(map(claim.mainsnak));
      if (claim.rank === 'deprecated') {
        if (value) deprecated.push({ property, value });
      } else if (value) read.push({ property, value, ...qualifiers(claim.qualifiers) });
      else unread.add(property);
    }
  return {
    statements: read,
    ...(deprecated.length > 0 && { deprecated }),
    ...(unread.size > 0 && { unread: [...unread] }),
  };
}

/** Whether this is shaped as any Wikibase entity, though perhaps of a kind that we do not read, such as a lexeme. */
export function isEntityJson(json: unknown): boolean {
  return /^[A-Z]\d+/.test(string(map(json).id) ?? '');
}

const all = (...names: string[]): Shape => Object.fromEntries(names.map((name) => [name, true]));
const VALUE = all('id', 'entity-type', 'numeric-id', 'time', 'precision', 'calendarmodel', 'amount', 'unit');
const SNAK: Shape = { datatype: true, datavalue: { type: true, value: VALUE } };
export const STATEMENTS: Shape = { mainsnak: SNAK, rank: true, qualifiers: { '*': SNAK } };

/** All that `entityFromJson` reads. */
export function entityShape(site: string): Shape {
  const terms = { en: all('value'), mul: all('value') };
  return {
    id: true,
    missing: true,
    labels: terms,
    aliases: terms,
    sitelinks: { [site]: all('title') },
    claims: { '*': STATEMENTS },
  };
}

/**
 * An item or a property from Wikibase's JSON, as dumps and `wbgetentities` write it; otherwise, or if it is
 * marked missing, `undefined`. https://doc.wikimedia.org/Wikibase/master/php/docs_topics_json.html
 */
export function entityFromJson(entityJson: unknown, site = DEFAULT_SITE): Entity | undefined {
  const json = map(entityJson);
  const id = string(json.id);
  if (id === undefined || !/^[QP]\d+$/.test(id) || 'missing' in json) return undefined;
  const [labels, aliases] = [map(json.labels), map(json.aliases)];
  const [label, ...otherNames] = [labels.en, labels.mul].flatMap((term) => string(map(term).value) ?? []);
  const aliasNames = [...list(aliases.en), ...list(aliases.mul)].flatMap(
    (term) => string(map(term).value) ?? [],
  );
  const title = string(map(map(json.sitelinks)[site]).title);
  return {
    id,
    ...(label !== undefined && { label }),
    aliases: [...new Set([...otherNames, ...aliasNames])].filter((name) => name !== label),
    ...(title !== undefined && { title }),
    ...statements(json.claims),
  };
}
