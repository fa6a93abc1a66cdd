import { join } from 'node:path';
import { lastValueFrom, take, tap, type Observable } from 'rxjs';
import { expect, onTestFinished, test, vi } from 'vitest';
import { openLocalState } from '../../connectors/embedded/local-state.js';
import { openSqliteLog } from '../../connectors/embedded/sqlite-log.js';
import { openInput } from '../../connectors/files/input-file.js';
import { OutageError } from '../../src/core/ports/errors.js';
import { SILENT } from '../../src/core/ports/logger.js';
import type { StreamEvent } from '../../topologies/events.js';
import { ingestion } from '../../topologies/ingest.js';
import { failIfUnreadable } from '../../topologies/operators/fail-if-unreadable.js';
import { dump, page, revision } from '../connectors/files/support.js';
import { admission } from '../support/following.js';
import { knowledgeBase } from '../support/pages.js';
import { scratchFile, scratchFolder } from '../support/scratch.js';

function setUp(rules = {}) {
  const folder = scratchFolder();
  const [log, state] = [openSqliteLog(join(folder, 'log')), openLocalState(join(folder, 'state'))];
  onTestFinished(async () => void (await Promise.all([log.close(), state.close()])));
  const seen: StreamEvent[] = [];
  const finish = (events: Observable<StreamEvent>) =>
    lastValueFrom(events.pipe(tap((event) => seen.push(event))));
  const sent = async () => {
    const ids = [];
    for await (const { value } of log.read('revisions')) ids.push(JSON.parse(value.toString()).revisionId);
    return ids.join(' ');
  };
  return { ports: { log, ...state, ...admission(rules) }, seen, finish, sent };
}

const open = (path: string, settings = {}) =>
  openInput(path, settings, { logger: SILENT, kb: async () => knowledgeBase([]) });

test('resumes within one line of XML, sends nothing twice, and does not open a finished file', async () => {
  const { ports, finish, sent } = setUp();
  const path = scratchFile('a.xml', dump([page(1, revision(1) + revision(2) + revision(3))]));
  const input = open(path);
  await finish(ingestion(ports, [input], '').present.pipe(take(2)));
  await finish(ingestion(ports, [input], '').present);
  const items = vi.spyOn(input, 'items');
  await finish(ingestion(ports, [input], '').present);
  expect([await sent(), items.mock.calls]).toEqual(['1 2 3', []]);

  await finish(ingestion(ports, [open(path, { latestOnly: true })], '').present);
  expect(await sent()).toBe('1 2 3 3');
});

test.each([
  ['a file goes on after an outage of its reader, and sends nothing twice', 'same', '1 2'],
  ['a pipe fails then, since it can’t be read again', undefined, '1'],
])('%s', async (_, identity, revisions) => {
  const { ports, finish, sent } = setUp();
  const file = open(scratchFile('a.xml', dump([page(1, revision(1) + revision(2))])));
  const outages = [new OutageError('down')];
  async function* items() {
    for await (const item of file.items()) {
      if (item.number > 1 && outages.length) throw outages.pop();
      yield item;
    }
  }
  const ingested = finish(ingestion(ports, [{ ...file, identity, items }], '').present);
  await (identity ? ingested : expect(ingested).rejects.toThrow("can't be read a second time"));
  expect(await sent()).toBe(revisions);
});

test('places a dead letter, reads on past a file that breaks off, and fails at the end, each time', async () => {
  const { ports, seen, finish, sent } = setUp();
  const cut = scratchFile('cut.xml', dump([page(1), page(2, '<revision/>'), page(3)]).slice(0, -50));
  const events = () => ingestion(ports, [open(cut), open(whole)], '').present.pipe(failIfUnreadable);
  const whole = scratchFile('whole.xml', dump([page(4)]));
  await expect(finish(events())).rejects.toThrow('cut.xml line 5: the XML is cut short');
  expect(seen).toMatchObject([
    { type: 'ingested' },
    { letter: { position: { file: cut, line: 4 } } },
    { type: 'unreadable' },
    { type: 'ingested' },
  ]);
  await expect(finish(events())).rejects.toThrow('cut short');
  expect(await sent()).toBe('1 4');
});

test('a scope leaves out a file’s other pages, and retracts one that leaves it', async () => {
  const { ports, finish, seen } = setUp({ titles: ['Ås'], categories: ['Night keepers'] });
  const lines = [
    [1, 'ås', 'A hill.'],
    [2, 'Lunsby', '[[Category:Towns]]'],
    [3, 'Ivar Ek', '[[category: night_keepers|Ek]]'],
    [3, 'Ivar Ek', 'Retired.'],
  ].map(([pageId, title, text], i) =>
    JSON.stringify({ source: 'w', pageId, title, text, timestamp: `2024-01-0${i + 1}` }),
  );
  await finish(ingestion(ports, [open(scratchFile('in.jsonl', lines.join('\n')))], '').present);
  const sent = [];
  for await (const { key, value } of ports.log.read('revisions'))
    sent.push(`${JSON.parse(value.toString()).kind} ${key}`);
  expect(sent).toEqual(['edit w:1', 'edit w:3', 'delete w:3']);
  expect(seen.filter(({ type }) => type === 'out-of-scope')).toHaveLength(1);
});
