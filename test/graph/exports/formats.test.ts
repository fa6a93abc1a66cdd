import { parse } from 'csv-parse/sync';
import fc from 'fast-check';
import { Parser } from 'n3';
import { expect, test, vi } from 'vitest';
import type { Fact } from '../../../schemas/fact.js';
import { revisionUrl } from '../../../src/graph/browse/revision-url.js';
import { print } from '../../../src/app/cli/terminal.js';
import { CSV_HEADER, csvOf, csvTable } from '../../../src/graph/exports/csv.js';
import { EXPORT_FORMATS, type ExportFormat } from '../../../src/graph/exports/formats.js';
import { rdfOf } from '../../../src/graph/exports/rdf.js';
import { timeValue } from '../../../src/core/time.js';
import { entity, fact, year } from '../../connectors/graph/writes.js';
import { exported } from './support.js';

const EVIDENCE = {
  source: 'enwiki',
  pageId: '7',
  title: 'Runa Holm',
  revisionId: '41',
  text: 'She studied.',
  sentences: ['She studied.'],
};
const LINK = 'https://en.wikipedia.org/w/index.php?title=Runa_Holm&oldid=41';
const whole = (value, options = {}, evidence = {}): Fact => ({
  ...fact(value, options),
  confidence: 0.9,
  evidence: [{ ...EVIDENCE, ...evidence }],
});
const triples = (one: Fact) =>
  new Parser({ format: 'N-Triples' })
    .parse(rdfOf(one))
    .map(({ predicate, object }) => `${predicate.value.replace(/^.*org\/|^.*#/, '')} ${object.value}`);
const quickStatementOf = async (one: Fact) => (await exported([one], 'quickstatements')).lines[0];

const STUDIED = whole(entity('Q2'), { qualifiers: { P582: year(1903), P1365: entity('local:wiki:7:Jo') } });

test('QuickStatements gets the revision as its reference, and no name that lacks an item', async () => {
  expect(await quickStatementOf(STUDIED)).toBe(
    `Q1\tP69\tQ2\tP582\t+1903-00-00T00:00:00Z/9\tS4656\t"${LINK}"`,
  );
  expect(await quickStatementOf(whole(entity('local:wiki:7:Jo')))).toBeUndefined();
  const height = whole(
    { type: 'quantity', amount: '+85', unit: 'Q11573' },
    {},
    { source: 'news', url: 'https://news.example/a' },
  );
  expect(await quickStatementOf(height)).toBe('Q1\tP69\t+85U11573\tS854\t"https://news.example/a"');
});

test('an inferred fact is marked in CSV and RDF, and QuickStatements does not offer it', async () => {
  const inferred: Fact = { ...STUDIED, inferred: true };
  const rows = parse([CSV_HEADER, csvOf(inferred), csvOf(STUDIED)].join('\n'), { columns: true });
  expect(rows).toMatchObject([{ inferred: 'true' }, { inferred: 'false' }]);
  expect(triples(inferred)).toContain('urn:factstream:term:inferred true');
  expect(await exported([inferred], 'quickstatements')).toEqual({
    lines: [],
    leftOut: [expect.stringContaining('inferred')],
  });
});

test("RDF follows Wikidata's statement model", () => {
  expect(triples(STUDIED)).toEqual(
    expect.arrayContaining([
      `prop/P69 urn:factstream:fact:${STUDIED.id}`,
      'prop/direct/P69 http://www.wikidata.org/entity/Q2',
      'prop/statement/P69 http://www.wikidata.org/entity/Q2',
      'prop/qualifier/P582 1903-01-01T00:00:00Z',
      'timePrecision 9',
      `prop/reference/P4656 ${LINK}`,
    ]),
  );
  expect(triples({ ...STUDIED, verdict: 'rejected' }).join()).toMatch(
    /^(?!.*(direct|BestRank)).*DeprecatedRank/,
  );
});

test("RDF answers Wikidata's usual filters on language and best rank", () => {
  const quads = new Parser().parse(rdfOf(whole(entity('Q2', 'Q2'))));
  expect(
    quads.filter(({ predicate }) => /label|P1683/.test(predicate.value)).map(({ object }) => object.id),
  ).toEqual(['"label of Q1"@en', '"She studied."@en']);
  expect(triples(STUDIED)).toContain('1999/02/22-rdf-syntax-ns#type http://wikiba.se/ontology#BestRank');
});

test.each(Object.keys(EXPORT_FORMATS) as ExportFormat[])(
  '%s has a rejected fact only if asked',
  async (format) => {
    const rejected: Fact = { ...whole(entity('Q77')), verdict: 'rejected' };
    const { lines, leftOut } = await exported([rejected], format);
    expect(lines.join()).not.toContain('Q77');
    expect(leftOut).toEqual([expect.stringContaining('rejected')]);
    expect((await exported([rejected], format, { verdict: ['rejected'] })).lines.join()).toContain('Q77');
  },
);

test('no output can steer a terminal, and JSON and RDF still hold the text', async () => {
  const text = 'a\u001b[2J\u009b31m\u007f\u0007\\\u0085';
  const one = whole({ type: 'string', value: text });
  const write = vi.spyOn(process.stdout, 'write').mockReturnValue(true);
  for (const line of [JSON.stringify(one), rdfOf(one)]) await print(line);
  const [json, rdf] = write.mock.calls.map(([line]) => String(line)) as [string, string];
  write.mockRestore();
  expect([json, rdf, csvOf(one), csvTable([{ [text]: text }])].join('').replaceAll('\n', '')).not.toMatch(
    /\p{Cc}/u,
  );
  expect(JSON.parse(json)).toEqual(one);
  expect(new Parser().parse(rdf).map(({ object }) => object.value)).toContain(text);
});

test('CSV keeps every digit of a quantity', () => {
  const amount = '-12345678901234567890123.50';
  expect(csvOf(whole({ type: 'quantity', amount, unit: '1' }))).toContain(`,quantity,${amount},`);
});

test("a reference has no password, and only Wikimedia's is an import", async () => {
  expect(
    await quickStatementOf(whole(entity('Q2'), {}, { url: 'https://me:hush@wiki.example/wiki/A' })),
  ).toBe('Q1\tP69\tQ2\tS854\t"https://wiki.example/wiki/A?oldid=41"');
});

test.each([
  [timeValue({ year: 1582, month: 10, day: 4 }, 11, true), '1582-10-14'],
  [timeValue({ year: -44, month: 0, day: 0 }, 9), '-0043-01-01'],
])('RDF has Gregorian dates with a year 0', (time, date) => {
  expect(triples(whole(time))).toContain(`prop/statement/P69 ${date}T00:00:00Z`);
});

test('a spreadsheet takes no text for a formula, and numbers stay numbers', () => {
  expect(parse(csvTable([{ a: '=1+1', b: '@x', c: -5, d: null, e: ['x'] }]))[1]).toEqual([
    "'=1+1",
    "'@x",
    '-5',
    '',
    '["x"]',
  ]);
});

test('only a web address becomes a link', () => {
  expect(revisionUrl({ ...EVIDENCE, url: 'javascript:alert(1)' })).toBeUndefined();
  expect(revisionUrl({ ...EVIDENCE, url: 'https://wiki.example/wiki/A|b' })).toBe(
    'https://wiki.example/wiki/A%7Cb?oldid=41',
  );
});

test("whatever a page's words, each format keeps them as text", async () => {
  const words = fc
    .array(fc.constantFrom(...'=+-@"\'|\t\r\n\\<>,;{}/* aé', '/*', '\u2028', '𐐀'), { minLength: 1 })
    .map((parts) => parts.join(''));
  await fc.assert(
    fc.asyncProperty(words, async (text) => {
      const one = whole(
        { type: 'string', value: text },
        { subject: entity('Q1', text) },
        { title: text, url: `https://wiki.example/${text}`, sentences: [text] },
      );
      expect(triples(one)).toContain(`prop/statement/P69 ${text}`);
      const rows = parse(`${CSV_HEADER}\n${csvOf(one)}`, { columns: true });
      expect(rows).toMatchObject([{ subjectLabel: /^[=+\-@\t\r]/.test(text) ? `'${text}` : text }]);
      const command = await quickStatementOf(one);
      if (command) expect(command).toMatch(/^Q1\tP69\t"[^"|\t\r\n]+"\tS854\t"[^"|\s]+"$/);
      expect(command ?? '').not.toContain('/*');
    }),
    { seed: 1, numRuns: 300 },
  );
});
