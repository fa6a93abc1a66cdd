import fc from 'fast-check';
import { expect, test } from 'vitest';
import { MAX_TEXT_BYTES } from '../../schemas/revision.js';
import { BadMessageError } from '../../src/core/ports/errors.js';
import { parseRevision } from '../../src/parse/revision.js';

const base = { source: 'wiki', pageId: 7, timestamp: '2020-03-25T10:20:30Z', text: 'It is a town.' };
const parse = (fields: object) => parseRevision(JSON.stringify({ ...base, ...fields }));

test('fills in defaults, and ignores nulls and unknown fields', () => {
  expect(parse({ title: null, kind: null, comment: 'typo' })).toStrictEqual({
    ...base,
    pageId: '7',
    revisionId: expect.stringMatching(/^h[\da-f]{20}$/),
    timestamp: '2020-03-25T10:20:30.000Z',
    kind: 'edit',
    format: 'wikitext',
  });
});

test('the default revision id depends on the text alone', () => {
  expect(parse({ pageId: 8 }).revisionId).toBe(parse({}).revisionId);
  expect(parse({ text: '' }).revisionId).not.toBe(parse({}).revisionId);
});

test('a delete needs no text, and keywords may have any case', () => {
  expect(parse({ kind: 'DELETE', format: 'Text', text: undefined })).toMatchObject({
    kind: 'delete',
    format: 'text',
    text: '',
  });
});

test.each([
  ['2020-03-25T12:20:30+02:00', '10:20:30.000'],
  ['2020-03-24T23:50:30-1030', '10:20:30.000'],
  ['2020-03-25 10:20:30.123456', '10:20:30.123'],
  ['2020-03-25 10:20 UTC', '10:20:00.000'],
  ['2020-03-25', '00:00:00.000'],
  ['20200325102030', '10:20:30.000'],
  [20200325102030, '10:20:30.000'],
  ['20200325T102030Z', '10:20:30.000'],
  ['Wed, 25 Mar 2020 10:20:30 GMT', '10:20:30.000'],
  ['March 25, 2020 12:05 AM', '00:05:00.000'],
  ['25.03.2020 10:20', '10:20:00.000'],
  ['3/25/2020 1:20:30 PM', '13:20:30.000'],
])('reads the timestamp %s', (timestamp, time) => {
  expect(parse({ timestamp }).timestamp).toBe(`2020-03-25T${time}Z`);
});

test.each([
  [{ timestamp: undefined }, /^timestamp is missing/],
  [{ timestamp: '03/04/2020' }, /^timestamp "03\/04\/2020" is ambiguous/],
  [{ timestamp: 1585131630 }, /^timestamp "1585131630" is ambiguous/],
  [{ timestamp: '2020-02-30' }, /not on the calendar/],
  [{ timestamp: '2020-03-25 10:20 CST' }, /known zone/],
  [{ source: undefined }, /^source is missing/],
  [{ pageId: 2 ** 60 }, /^pageId must be .*quote/],
  [{ text: null }, /^text is missing/],
  [{ kind: 'create' }, /^kind must be "edit"/],
  [{ mentions: [{ start: 0, end: 99, id: 'Q1' }] }, /^mentions\[0\] spans 0 to 99/],
  [{ mentions: [{ start: 0 }] }, /^mentions\[0\] must have/],
])('refuses %j', (fields, reason) => {
  expect(() => parse(fields)).toThrow(reason);
});

test('limits text by its bytes', () => {
  const text = 'é'.repeat(MAX_TEXT_BYTES / 2);
  expect(parse({ text }).text).toHaveLength(text.length);
  expect(() => parse({ text: `${text}.` })).toThrow(`over the limit of ${MAX_TEXT_BYTES}`);
});

test.each(['{"source":', '[]', 'null', ''])('refuses the line %j', (line) => {
  expect(() => parseRevision(line)).toThrow(BadMessageError);
});

test('any value of any field is refused, or gives a revision that reads back as itself', () => {
  const field = fc.constantFrom(
    ...Object.keys(base),
    'revisionId',
    'kind',
    'format',
    'title',
    'subject',
    'mentions',
  );
  const value = fc.oneof(
    fc.jsonValue(),
    fc.date({ noInvalidDate: true }),
    fc.constantFrom('Suppress', '', []),
  );
  fc.assert(
    fc.property(field, value, (name, given) => {
      let revision;
      try {
        revision = parse({ [name]: given });
      } catch (error) {
        expect(error).toBeInstanceOf(BadMessageError);
        return;
      }
      expect(parseRevision(JSON.stringify(revision))).toStrictEqual(revision);
    }),
    { seed: 7, numRuns: 3000 },
  );
});
