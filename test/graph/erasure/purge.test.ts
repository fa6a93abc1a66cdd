import { expect, test, vi } from 'vitest';
import { MAX_TEXT_BYTES } from '../../../schemas/revision.js';
import { DeadLetters } from '../../../src/log/dead-letters.js';
import { purge } from '../../../src/graph/erasure/purge.js';
import { revisionTraces } from '../../../src/log/traces.js';
import { OutageError, UsageError } from '../../../src/core/ports/errors.js';
import type { Log } from '../../../src/core/ports/log.js';
import { collect, message, take, texts } from '../../connectors/log.contract.js';
import { line, openPipeline as open } from '../../support/pipeline.js';
import { scratchFile } from '../../support/scratch.js';

const revision = (pageId: number, revisionId: number, text: string, title = `Page ${pageId}`) =>
  JSON.stringify({ source: 'w', pageId, title, revisionId, timestamp: `2024-01-0${revisionId}`, text });

/** As the first release dropped one. */
async function hideFirstLetter(log: Log) {
  const [letter] = await collect(log.read('dead-letters'));
  await log.append('dead-letters', [{ key: `${letter!.key} settled`, value: letter!.value }]);
}

test('a page stays erased on replay, with the revisions that were waiting, until a newer one comes', async () => {
  const { ports, run, enqueue, prose, revisions } = await open();
  const lines = [revision(1, 1, 'Secret one.'), revision(2, 1, 'Other.'), revision(1, 2, 'Secret two.')];
  await run(...lines.slice(0, 2));
  await enqueue(lines[2]!);
  const { erasure, records } = await purge(ports, 'Page 1');
  expect([erasure.version.revisionId, records]).toEqual(['2', 4]);
  expect(ports.caches[0]!.forget).toHaveBeenCalledWith({ source: 'w', pageId: '1' }, undefined);
  expect((await purge(ports, 'Page 1')).records).toBe(0);

  await run(...lines.reverse());
  expect(await prose()).toEqual(['Other.']);
  expect(await revisions()).not.toMatch(/Secret|Page 1/);
  await run(revision(1, 3, 'Back.'));
  expect(await prose()).toEqual(['Back.', 'Other.']);
});

test('an old revision goes alone, and the current one takes the prose along', async () => {
  const { ports, run, prose, revisions } = await open();
  const lines = [revision(1, 1, 'First.'), revision(1, 2, 'Secret.'), revision(1, 3, 'Third.')];
  await run(...lines);
  expect(await purge(ports, 'w:1', '2')).toMatchObject({ seen: true, graph: { current: false } });
  expect(await purge(ports, 'w:1', '7')).toMatchObject({ seen: false, graph: { current: false } });
  await run(...lines);
  expect(await prose()).toEqual(['Third.']);

  expect((await purge(ports, 'w:1', '3')).graph.current).toBe(true);
  await run(...lines.reverse());
  expect(await prose()).toEqual([]);
  expect(new Set((await revisions()).match(/First|Secret|Third/g))).toEqual(new Set(['First']));
});

test('where records cannot be changed, a subscriber gets a suppression in their place, even after an outage', async () => {
  const { ports, raw, revisions } = await open();
  await raw.append('revisions', [message('', revision(1, 1, 'Secret.'))]);
  expect((await purge({ ...ports, log: { ...raw, rewriter: undefined } }, 'w:1')).records).toBeUndefined();
  expect(await revisions()).toContain('Secret');

  const subscription = await ports.log.subscribe('revisions', 'replay');
  vi.spyOn(raw, 'read').mockImplementationOnce(() => {
    throw new OutageError('down');
  });
  await expect(subscription.next(0)).rejects.toThrow(OutageError);
  const version = { revisionId: '1', timestamp: '2024-01-01T00:00:00.000Z', kind: 'suppress' };
  const [page, arrival] = [{ source: 'w', pageId: '1' }, expect.any(String)];
  expect(JSON.parse(texts(await take(subscription, 1))[0]!)).toEqual({
    ...page,
    ...version,
    factstream: { arrival },
  });
  expect(texts(await collect(raw.scan('page-facts'))).map((json) => JSON.parse(json))).toEqual([
    { v: 1, page, version: { ...version, epoch: 0, arrival }, facts: [] },
  ]);
});

test('a page that is only in dead letters is purged, and only its newer letters come after', async () => {
  const { ports, run, letters } = await open();
  const cut = (text: string) => text.slice(0, -3);
  const other = cut(revision(11, 1, 'Other.'));
  const lines = [
    cut(revision(1, 1, 'Secret.')),
    other,
    '{"title":"Page 1","text":"Secret."}',
    '{"title":"Lone"}',
  ];
  await run(...lines);
  expect((await purge(ports, 'Page 1')).deadLetters.erased).toBe(2);
  expect((await purge(ports, 'Lone')).deadLetters.erased).toBe(1);
  const newer = cut(revision(1, 2, 'Newer.'));
  await run(...lines, newer);
  expect(await letters()).toEqual([other, other, newer]);
});

test('a page takes along its newer letters that lack a source', async () => {
  const { ports, run, letters } = await open();
  await run(revision(1, 1, 'First.'), '{"pageId":1,"timestamp":"2024-02-02","text":"Secret."}');
  await purge(ports, 'w:1');
  expect(await letters()).toEqual([]);
});

test('a page takes all its letters, hidden ones too, and a replay brings none back', async () => {
  const { ports, runFiles, letters } = await open();
  const others = ['junk', line('Other.', { pageId: 2, timestamp: undefined })];
  const lines = [
    line('Hello.', { revisionId: 1 }),
    line('SECRET', { revisionId: 2, timestamp: undefined }),
    line('SECRET', { revisionId: 'zz', timestamp: '03/04/2024' }),
    line('SECRET', { revisionId: 4, timestamp: '2204-01-01' }),
    line('SECRET', { revisionId: 'v5', timestamp: '2024-05-01', kind: 'edited' }),
    JSON.stringify({ text: 'SECRET'.padEnd(MAX_TEXT_BYTES + 1), source: 'w', pageId: 1 }),
    '{"Source":"w","page_id":1,"text":"SECRET"}',
    "{'source': 'w', 'pageId': 1, 'text': 'SECRET'}",
    '{"source":"w","pageId":1,"text":"SECRET one.\nSECRET two.\n\nSECRET three."}',
    ...others,
  ];
  const path = scratchFile('in.jsonl', lines.join('\n'));
  await runFiles(path);
  await hideFirstLetter(ports.log);

  expect((await purge(ports, 'w:1')).deadLetters).toEqual({ erased: 10, anonymous: 1 });
  expect(await letters()).toEqual(others);
  // A file that is named twice is read again.
  await runFiles(path, path);
  expect(await letters()).toEqual(others);
});

test('a letter that shows no page is erased by a drop, or by a purge if it was only hidden', async () => {
  const { ports, raw, run, letters } = await open();
  await run(line('Hello.'), 'SECRET hidden', 'SECRET dropped', 'junk');
  await hideFirstLetter(ports.log);
  const listed = new DeadLetters(ports.log);
  await listed.drop((await listed.waiting()).slice(0, 1));
  expect((await purge(ports, 'w:1')).deadLetters).toEqual({ erased: 1, anonymous: 1 });
  expect(texts(await collect(raw.read('dead-letters'))).join()).not.toContain('SECRET');
  expect(await letters()).toEqual(['junk']);
});

test('a bad revision that comes after a purge is listed', async () => {
  const { ports, run, letters } = await open();
  await run(line('Hello.', { revisionId: 1 }));
  await purge(ports, 'w:1');
  const bad = line('New.', { revisionId: 2, timestamp: undefined });
  await run(bad);
  expect(await letters()).toEqual([bad]);
});

test('purging a malformed revision leaves the current one', async () => {
  const { ports, run, prose, letters } = await open();
  await run(revision(1, 1, 'First.'), revision(1, 2, 'Secret.').slice(0, -3));
  await purge(ports, 'w:1', '2');
  expect([await prose(), await letters()]).toEqual([['First.'], []]);
});

test('an unknown page and an ambiguous title are refused, and nothing changes', async () => {
  const { ports, run, prose } = await open();
  await run(revision(1, 1, 'One.', 'Twin'), revision(2, 1, 'Two.', 'Twin'));
  await expect(purge(ports, 'w:3')).rejects.toThrow(UsageError);
  await expect(purge(ports, 'Twin')).rejects.toThrow('name one of w:1, w:2');
  expect([await prose(), await collect(ports.log.read('erasures'))]).toEqual([['One.', 'Two.'], []]);
});

test.each([
  ['an array', `[${revision(1, 1, 'a')},${revision(2, 1, 'b')}]`, ['w:1', 'w:2']],
  ['UTF-16', Buffer.from(revision(1, 1, 'a'), 'utf16le').toString(), ['w:1']],
  [
    'a text that quotes another page',
    `{"text":${JSON.stringify(revision(2, 1, 'b'))},"pageId":"1","source":"w"`,
    ['w:1'],
  ],
  ['no page', 'junk', []],
])('the pages in a malformed line are recognised: %s', (_, text, keys) => {
  expect(revisionTraces(text).map(({ key }) => key)).toEqual(keys);
});

test('a replay does not bring a purged title back to the list of sent pages', async () => {
  const { ports, run } = await open();
  await run(revision(1, 1, 'Secret.'));
  await purge({ ...ports, caches: [ports.stores] }, 'w:1');
  await run(revision(1, 1, 'Secret.'));
  expect(ports.storeOf('w').sent.get('1')).toBeUndefined();
});
