import { stringify } from 'csv-stringify/sync';
import { expect, test } from 'vitest';
import type { GraphBrowser } from '../../../src/core/ports/graph.js';
import { readFactList, rejectedAmong } from '../../../src/graph/review/fact-list.js';

const [a, b, quoted] = ['a', 'b', 'c'].map((digit) => digit.repeat(32)) as [string, string, string];
const ROWS = [
  { id: a, sentences: `One, "two";\n${quoted},three\r\n\r\n{"id"}`, verdict: '' },
  { id: b, sentences: 'id', verdict: 'rejected' },
];
const csv = (columns = ['id', 'sentences', 'verdict'], options = {}) =>
  stringify(ROWS, { header: true, columns, quoted_match: /[\r\n]/, ...options });
const TURNED = ['verdict', 'sentences', 'id'];
const read = (input: string | Buffer) => readFactList(Buffer.from(input));

test.each([
  ['as exported', csv()],
  ['with its columns in another order', csv(TURNED)],
  ['with no header', csv(undefined, { header: false })],
  ['with a mark, CRLF and empty rows', `\uFEFF\r\n${csv(TURNED, { record_delimiter: '\r\n' })},,\r\n\r\n`],
  ['with CR alone', csv(TURNED, { record_delimiter: '\r' })],
  ['with semicolons, all quoted', csv(TURNED, { delimiter: ';', quoted: true })],
  ['with a line that names its delimiter', `sep=;\r\n${csv(TURNED, { delimiter: ';' })}`],
  ['in capitals', csv(TURNED).toUpperCase()],
  ['with tabs, in UTF-16', Buffer.from(`\uFEFF${csv(TURNED, { delimiter: '\t' })}`, 'utf16le')],
  ['joined to another', csv().replace(/\n(?=b{32})/, '\nid,sentences,verdict\n')],
  ['as JSON lines', ROWS.map(({ id, ...rest }) => JSON.stringify({ ...rest, id })).join('\r\n')],
  ['as a JSON array', JSON.stringify(ROWS)],
  ['as an indented JSON array', JSON.stringify(ROWS, null, 2)],
])('a table is read %s', (_, input) => {
  expect(read(input)).toEqual([
    { id: a, verdict: '' },
    { id: b, verdict: 'rejected' },
  ]);
});

test('so are bare ids, and nothing', () => {
  expect(read(`ID\r\n ${a.toUpperCase()} \n\n"${b}"`)).toEqual([{ id: a }, { id: b }]);
  expect(read(`${a}  missing, 0.90\n${b}  conflicts, 0.80`).map(({ id }) => id)).toEqual([a, b]);
  expect(read('')).toEqual([]);
});

test.each([
  [`id,page\n${a},x\n1.2E+31,y`, /Line 3 .* no fact's id/],
  [`fact,page\n${a},x`, /Line 1 .* a column named id/],
  [`id,page\n${a},"cut`, /not whole CSV/],
  [`{"id":"${a}"}\n{"id":"${b}","sub`, /Line 2 .* not whole JSON/],
  [JSON.stringify({ id: a }, null, 2), /Line 1 .* one object a line/],
])('%j is refused', (input, message) => {
  expect(() => read(input)).toThrow(message);
});

test('accepting a list overturns a rejection only where that is all it can mean', async () => {
  const graph = {
    facts: async (ids) => ids.map((id) => ({ id, verdict: id === b ? 'rejected' : undefined })),
  };
  const spared = async (input: string) => [...(await rejectedAmong(read(input), graph as GraphBrowser))];
  expect(await spared(csv())).toEqual([b]);
  expect(await spared(`id,verdict\n${a},\n${b},`)).toEqual([b]);
  expect(await spared(`id,verdict\n${a},Rejected\n${quoted},`)).toEqual([a]);
  expect(await spared(`id,verdict\n${b},rejected`)).toEqual([]);
  expect(await spared(`${a}\n${b}`)).toEqual([]);
});
