import fc from 'fast-check';
import { expect, test } from 'vitest';
import { relativeDateReader } from '../../src/lang/en/relative-dates.js';
import { readProse } from '../../src/parse/prose.js';
import { revisionOf } from '../../src/parse/revision.js';

const WEDNESDAY = '2024-03-06';
const shown = (dates = []) =>
  dates.map(({ value }) => value.time.slice(1, 11).replaceAll('-00', '')).join(' ');
const read = (text: string, day = WEDNESDAY) =>
  shown(
    text
      .split('¶')
      .map((paragraph) => paragraph.split('|'))
      .flatMap(relativeDateReader(day))
      .flat(),
  );

test.each([
  ['Halm sold it on Monday.', '2024-03-04'],
  ['Halm sold it on Thursday, police said Wednesday.', '2024-02-29 2024-03-06'],
  ['It closed last Wednesday and opens next Monday.', '2024-02-28 2024-03-11'],
  ['Halm said on Monday that it will open on Friday.', '2024-03-04 2024-03-08'],
  ['On Monday Halm will open it.', '2024-03-11'],
  ['On Monday Halm announced it will open.', '2024-03-04'],
  ['Holm, who will lead it, joined on Monday.', '2024-03-04'],
  ['Last year it grew, and this month it shrank.', '2023 2024-03'],
  ['It opened two months ago, a year ago or 3 days ago.', '2024-01 2023 2024-03-03'],
  ['It closed last week and opens next week.', '2024 2024-03'],
  ['Yesterday it closed, and Halm today announced why.', '2024-03-05 2024-03-06'],
  ['She joined on March 4, and he on the 28th of December.', '2024-03-04 2023-12-28'],
  ['She joined on Monday, Feb. 26.', '2024-02-26'],
  ['She will join on January 2.', '2025-01-02'],
  ['She joined on March 4 last year.', '2023-03-04'],
  ['It opened in June, grew in January and shrank last March.', '2023-06 2024-01 2023-03'],
  ['It was sold on Monday.¶It was founded in 1987.¶Holm left on March 1.', '2024-03-04 2024-03-01'],
  ['Founded in 1987, it was sold on Monday.', '2024-03-04'],
])('%s', (text, expected) => expect(read(text)).toBe(expected));

test.each([
  'It sails every Monday, on Fridays and on a Sunday.',
  'The Sunday Times wrote of Sheffield Wednesday in USA Today.',
  'It grew over the last year, in her last month, and in its last year of trading.',
  'It opened on Monday, 4 March 2019.',
  'The war resumed in 1815.¶The armies met on 18 June.',
  'It was sold in 2019.|The deal closed on March 4.',
  'It opened on March 4 of that year, and in June the following year.',
  'She served from March 4 until June 2020.',
  'The deal closes on March 14.',
  'It opened on February 30, twenty-two years ago.',
  'The mill that she founded is still used today.',
  'May Holm met April.',
])('nothing in: %s', (text) => expect(read(text)).toBe(''));

test('a weekday of the past is that day of the last seven', () => {
  const day = fc.date({ min: new Date('1990'), max: new Date('2090'), noInvalidDate: true });
  const property = fc.property(day, fc.nat(6), (today, ago) => {
    const then = new Date(today.getTime() - ago * 86_400_000);
    const name = then.toLocaleString('en', { weekday: 'long', timeZone: 'UTC' });
    expect(read(`It sank on ${name}.`, today.toISOString().slice(0, 10))).toBe(
      then.toISOString().slice(0, 10),
    );
  });
  fc.assert(property, { seed: 1 });
});

test.each([
  [{}, '2024-03-05'],
  [{ timestamp: '2024-03-06T23:30:00-05:00' }, '2024-03-05'],
  [{ date: 'May 2, 2020' }, '2020-05-01'],
  [{ date: '2020-05-02', format: 'wikitext' }, '2020-05-01'],
  [
    { date: '2020-05-02', format: 'markdown', text: '---\ndate: 2021-01-01\n---\nIt sank yesterday.' },
    '2020-12-31',
  ],
  [{ date: 'Unknown' }, ''],
  [{ format: 'wikitext' }, ''],
  [{ subject: 'Q1' }, ''],
  [{ factstream: { snapshot: true } }, ''],
])('in a revision with %j, yesterday is %j', (fields, expected) => {
  const given = {
    source: 'news',
    pageId: 1,
    timestamp: WEDNESDAY,
    format: 'text',
    text: 'It sank yesterday.',
  };
  const revision = revisionOf(revisionOf({ ...given, ...fields }));
  expect(shown(readProse(revision).sentences[0].relativeDates)).toBe(expected);
});
