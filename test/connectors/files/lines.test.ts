import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { afterAll, expect, test } from 'vitest';
import { assertReadable } from '../../../connectors/files/bytes.js';
import { installedBunzip2 } from '../../../connectors/files/bzip2-programs.js';
import { readBytes } from '../../../connectors/files/bytes.js';
import { readLines, splitLines } from '../../../connectors/files/lines.js';
import { UsageError } from '../../../src/core/ports/errors.js';

/** Two bzip2 streams, as in a multistream dump: the lines "one" and "two". */
const BZIP2 = Buffer.from(
  'QlpoOTFBWSZTWXgTwIIAAAHBAAAQAgGgACGaaDNNDLxdyRThQkHgTwIIQlpoOTFBWSZTWS63GtcAAAFBgAAQAACEgCAAIZpoM00HPF3JFOFCQLrca1w=',
  'base64',
);

const dir = mkdtempSync(join(tmpdir(), 'factstream-lines-'));
afterAll(() => rmSync(dir, { recursive: true }));

function file(name: string, content: string | Buffer): string {
  writeFileSync(join(dir, name), content);
  return join(dir, name);
}

async function lines(path: string, limit?: number) {
  const all = [];
  for await (const { number, text, truncated } of readLines(path, limit)) all.push([number, text, truncated]);
  return all;
}

test('reads a byte order mark, CRLF, blank lines and a last line with no end', async () => {
  expect(await lines(file('windows.txt', '\uFEFFone\r\n\r\n  \r\ntwo'))).toEqual([
    [1, 'one', false],
    [4, 'two', false],
  ]);
});

test.each([
  ['a.gz', gzipSync('one\ntwo\n')],
  ['a.bz2', BZIP2],
])('unpacks %s', async (name, bytes) => {
  expect((await lines(file(name, bytes))).map(([, text]) => text)).toEqual(['one', 'two']);
});

test('keeps characters whole across chunks', async () => {
  const long = '€'.repeat(100_000);
  expect(await lines(file('long.txt', `${long}\n`))).toEqual([[1, long, false]]);
});

test('cuts a line past the limit short, and goes on', async () => {
  expect(await lines(file('limit.txt', `1234\r\n12345\n${'x'.repeat(200_000)}\nend`), 4)).toEqual([
    [1, '1234', false],
    [2, '1234', true],
    [3, 'xxxx', true],
    [4, 'end', false],
  ]);
});

test('tells of a line past the limit before its end', async () => {
  async function* unfinished() {
    yield Buffer.from('123456');
    throw new Error('read on');
  }
  expect((await splitLines(unfinished(), 4).next()).value).toMatchObject({ text: '1234', truncated: true });
});

test.each([
  ['cut.gz', gzipSync('one\ntwo\n').subarray(0, 20)],
  ['plain.gz', 'one\ntwo\n'],
  ['cut.bz2', BZIP2.subarray(0, 30)],
  ['plain.bz2', 'one\ntwo\n'],
])('refuses %s', async (name, bytes) => {
  const reading = lines(file(name, bytes));
  await expect(reading).rejects.toThrow(UsageError);
  await expect(reading).rejects.toThrow(`${name}: it is corrupt`);
});

test('names a missing file and a directory', async () => {
  expect(() => assertReadable(join(dir, 'absent'))).toThrow(/absent: no such file$/);
  await expect(lines(dir)).rejects.toThrow('it is a directory');
});

const program = installedBunzip2();

test.skipIf(!program)('an installed program unpacks bzip2, and its failure is told', async () => {
  const read = (content: Buffer) =>
    text(readBytes(file('large.bz2', content), { unpackerFor: () => program?.unpack }));
  expect(await read(BZIP2)).toBe('one\ntwo\n');
  for (const damaged of [BZIP2.subarray(0, -8), Buffer.alloc(2 ** 21, 'a')])
    await expect(read(damaged)).rejects.toThrow('it is corrupt');
});
