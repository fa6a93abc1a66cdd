import { createHash } from 'node:crypto';
import type { z } from 'zod';
import { MAX_TEXT_BYTES, GivenMention, Revision } from '../../schemas/revision.js';
import { isAhead } from '../core/version.js';
import { BadMessageError } from '../core/ports/errors.js';
import { formats } from './parsers.js';
import { calendarDay, normalizeTimestamp } from './timestamp.js';
import { isDatedByTimestamp, UNKNOWN_DATE } from './written-on.js';

const ID = 'a string of 1 to 512 characters, or an integer (quote one of over 15 digits)';

const EXPECTED: Record<keyof Revision, string> = {
  source: 'a name of 1 to 128 characters, such as "enwiki"',
  pageId: ID,
  revisionId: ID,
  timestamp: 'a string such as "2018-10-23T11:48:16Z"',
  date: 'a string such as "2018-10-23"',
  kind: '"edit", "move", "delete" or "suppress"',
  get format() {
    return new Intl.ListFormat('en', { type: 'disjunction' }).format(formats().map((name) => `"${name}"`));
  },
  text: 'a string',
  title: 'a string of up to 1024 characters',
  url: 'a string of up to 4096 characters',
  subject: 'an item id such as "Q42"',
  subjectAsOf: 'a string such as "2018-10-23T11:48:16Z"',
  mentions: 'a list such as [{"start":0,"end":8,"id":"Q42"}]',
  factstream: 'left out, since factstream keeps that field for itself',
};

/** Tools that export tables write an absent value as an empty string. */
const EMPTY_IS_ABSENT = new Set([
  'revisionId',
  'date',
  'kind',
  'format',
  'title',
  'url',
  'subject',
  'subjectAsOf',
  'mentions',
]);

type Fields = Partial<Record<keyof Revision, unknown>>;

export function parseObject(json: string): object {
  let value: unknown;
  try {
    value = JSON.parse(json);
  } catch {
    // The parser's own message quotes the input, which may be text that is later suppressed.
    throw new BadMessageError(
      json.includes('\0')
        ? 'not UTF-8 text: save it as UTF-8'
        : 'not valid JSON: write one whole object a line',
    );
  }
  if (typeof value !== 'object' || value === null || Array.isArray(value)) {
    throw new BadMessageError('not a JSON object: write one revision a line, with no array around them');
  }
  return value;
}

function givenFields(value: object): Fields {
  return Object.fromEntries(
    Object.entries(value).filter(
      ([name, field]) =>
        Object.hasOwn(EXPECTED, name) &&
        field !== null &&
        field !== undefined &&
        !(field === '' && EMPTY_IS_ABSENT.has(name)),
    ),
  );
}

function refusal(fields: Fields, issue: z.core.$ZodIssue | undefined): BadMessageError {
  const [name, position] = issue?.path as [keyof Revision, number?];
  if (fields[name] === undefined) return new BadMessageError(`${name} is missing: give ${EXPECTED[name]}`);
  if (position !== undefined) {
    return new BadMessageError(
      `${name}[${position}] must have an integer start and end, and an id such as "Q42"`,
    );
  }
  return new BadMessageError(`${name} must be ${EXPECTED[name]}`);
}

function checkText({ kind, text, mentions = [] }: Revision, given: boolean): void {
  if (!given && (kind === 'edit' || kind === 'move')) {
    throw new BadMessageError('text is missing: give the whole page, or set kind to "delete"');
  }
  // No UTF-16 unit takes more than three bytes.
  const bytes = text.length * 3 > MAX_TEXT_BYTES ? Buffer.byteLength(text) : 0;
  if (bytes > MAX_TEXT_BYTES) {
    throw new BadMessageError(
      `text has ${bytes} bytes, over the limit of ${MAX_TEXT_BYTES} (2 MiB): split the page`,
    );
  }
  for (const [position, { start, end }] of mentions.entries()) {
    if (start >= 0 && start < end && end <= text.length) continue;
    throw new BadMessageError(
      `mentions[${position}] spans ${start} to ${end}: keep 0 <= start < end <= ${text.length}, the text's length`,
    );
  }
}

/** A time that has not come yet would outrank every later edit of its page. */
function eventTime(written: string): string {
  const timestamp = normalizeTimestamp(written);
  if (!isAhead(timestamp)) return timestamp;
  throw new BadMessageError(
    `timestamp ${timestamp} is over a day in the future: give the time of the edit, or set this machine's clock`,
  );
}

/** A timestamp's own day is noted only where UTC would lose it. */
function dateOf(revision: Revision, utc: string): Pick<Revision, 'date'> {
  const { date, timestamp } = revision;
  if (date !== undefined) return { date: keyword(date) === UNKNOWN_DATE ? UNKNOWN_DATE : calendarDay(date) };
  if (!isDatedByTimestamp(revision) || utc.startsWith(calendarDay(timestamp))) return {};
  return { date: calendarDay(timestamp) };
}

const keyword = (field: unknown): unknown => (typeof field === 'string' ? field.trim().toLowerCase() : field);
const digitsAsString = (field: unknown): unknown => (typeof field === 'number' ? String(field) : field);

/** zod describes every wrong item of a list, and millions of those would fill the memory. */
function upToFirstWrong(mentions: unknown[]): unknown[] {
  const wrong = mentions.findIndex((mention) => !GivenMention.safeParse(mention).success);
  return wrong < 0 ? mentions : mentions.slice(0, wrong + 1);
}

/** The prefix keeps a hash from ever being all digits, which would compare as a number. */
export function textHash(text: unknown): string {
  const hash = createHash('sha256').update(typeof text === 'string' ? text : '');
  return `h${hash.digest('hex').slice(0, 20)}`;
}

/**
 * Reads a line of a revisions file, or a message of the `revisions` topic. Its result reads back as itself.
 * Throws `BadMessageError`, naming the field and the fix.
 */
export function parseRevision(json: string): Revision {
  return revisionOf(parseObject(json));
}

/** The same, of the object itself. */
export function revisionOf(written: object): Revision {
  const fields = givenFields(written);
  const parsed = Revision.safeParse({
    ...fields,
    source: typeof fields.source === 'string' ? fields.source.trim() : fields.source,
    revisionId: fields.revisionId ?? textHash(fields.text),
    timestamp: digitsAsString(fields.timestamp),
    kind: keyword(fields.kind),
    format: keyword(fields.format),
    ...(fields.date !== undefined && { date: digitsAsString(fields.date) }),
    ...(fields.title !== undefined && { title: digitsAsString(fields.title) }),
    ...(Array.isArray(fields.mentions) && { mentions: upToFirstWrong(fields.mentions) }),
  });
  if (!parsed.success) throw refusal(fields, parsed.error.issues[0]);
  if (!formats().includes(parsed.data.format)) throw new BadMessageError(`format must be ${EXPECTED.format}`);
  checkText(parsed.data, fields.text !== undefined);
  const { subjectAsOf } = parsed.data;
  const timestamp = eventTime(parsed.data.timestamp);
  return {
    ...parsed.data,
    timestamp,
    ...dateOf(parsed.data, timestamp),
    ...(subjectAsOf && { subjectAsOf: normalizeTimestamp(subjectAsOf) }),
  };
}
