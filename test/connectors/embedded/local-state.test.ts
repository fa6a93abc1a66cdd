import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { openLocalState } from '../../../connectors/embedded/local-state.js';
import { openDatabase, transaction } from '../../../connectors/embedded/sqlite.js';
import { unpack } from '../../../schemas/codec.js';
import { GroupsMessage } from '../../../schemas/groups.js';
import { OutageError } from '../../../src/core/ports/errors.js';
import { scratchFolder } from '../../support/scratch.js';

function open(capacity?: number, path = join(scratchFolder(), 'state.sqlite')) {
  const state = openLocalState(path, capacity);
  onTestFinished(() => state.close());
  const held = () =>
    state.buffer
      .sample()
      .map((bytes) => unpack(GroupsMessage, bytes))
      .map(({ page, version }) => `${page.pageId}@${version.revisionId}`);
  return { ...state, path, held };
}

function message(
  pageId: string,
  revision: number,
  property?: string,
  kind: 'edit' | 'suppress' = 'edit',
): GroupsMessage {
  return {
    v: 2,
    page: { source: 'test', pageId },
    version: { timestamp: '2024-01-01T00:00:00.000Z', revisionId: String(revision), kind, epoch: 0 },
    groups: property
      ? {
          sentences: [],
          things: [],
          labels: [{ subject: 0, property, value: 1, mains: [0], qualifiers: [], statedRoles: [] }],
        }
      : undefined,
  };
}

test('the buffer keeps the highest version, and counts only what changes the sample', () => {
  const { buffer, held, path } = open();
  for (const each of [
    message('a', 2, 'P1'),
    message('a', 1, 'P2'),
    message('a', 2, 'P1'),
    message('a', 3, 'P1'),
  ])
    buffer.put(each);
  expect([held(), buffer.changes()]).toEqual([['a@3'], { total: 1, trained: 0 }]);
  buffer.markTrained();
  buffer.put(message('a', 4, 'P2'));
  expect(open(undefined, path).buffer.changes()).toEqual({ total: 2, trained: 1 });
});

test('a full buffer gives up the oldest page of the commonest property', () => {
  const { buffer, held } = open(3);
  buffer.put(message('rare', 1, 'P2'));
  for (const page of ['a', 'b', 'c', 'd']) buffer.put(message(page, 1, 'P1'));
  expect(held()).toEqual(['c@1', 'd@1', 'rare@1']);
});

test('reviewed pages outlast those of rarer properties, until they fill half the buffer', () => {
  const { buffer, held } = open(4);
  const putReviewed = (page: string) => {
    const each = message(page, 1, 'P1');
    each.groups!.labels[0].reviewed = true;
    buffer.put(each);
  };
  ['a', 'b'].forEach(putReviewed);
  for (const page of ['x', 'y', 'z']) buffer.put(message(page, 1, `P${page}`));
  expect(held()).toEqual(['a@1', 'b@1', 'y@1', 'z@1']);
  putReviewed('c');
  expect(held()).toEqual(['b@1', 'c@1', 'y@1', 'z@1']);
});

test('the newest pages with no label are kept beside the others, and start no round', () => {
  const { buffer, held } = open(2);
  for (const page of ['a', 'b', 'x', 'y']) {
    const each = message(page, 1, 'P1');
    if (page > 'b') each.groups!.labels = [];
    buffer.put(each);
  }
  expect([held(), buffer.changes().total]).toEqual([['a@1', 'b@1', 'y@1'], 2]);
});

test('a suppressed page stays out on replay, however many pages have come since', () => {
  const { buffer, held } = open(2);
  buffer.put(message('a', 1, 'P1'));
  buffer.put(message('a', 1, undefined, 'suppress'));
  for (let i = 0; i < 10; i++) buffer.put(message(`unlabelled ${i}`, 1));
  buffer.put(message('a', 1, 'P1'));
  expect(held()).toEqual([]);
});

test('a database is migrated forwards, and one of a newer format is refused', () => {
  const path = join(scratchFolder(), 'db.sqlite');
  const migrations = ["CREATE TABLE t (a); INSERT INTO t VALUES ('kept')", 'ALTER TABLE t ADD b DEFAULT 2'];
  openDatabase(path, migrations.slice(0, 1)).close();
  const db = openDatabase(path, migrations);
  expect(db.prepare('SELECT * FROM t').all()).toEqual([{ a: 'kept', b: 2 }]);
  db.close();
  expect(() => openDatabase(path, migrations.slice(0, 1))).toThrow('newer factstream');
});

test('a write that finds no room is an outage, alone or in a transaction, and can be repeated', () => {
  const db = openDatabase(join(scratchFolder(), 'small.sqlite'), ['CREATE TABLE t (value BLOB)']);
  onTestFinished(() => db.close());
  const insert = 'INSERT INTO t VALUES (zeroblob(100000))';
  const writes = [
    () => db.exec(insert),
    () => db.prepare(insert).run(),
    () => transaction(db, () => db.prepare(insert).run()),
  ];
  db.exec('PRAGMA max_page_count = 4');
  for (const write of writes) {
    expect(write).toThrow(OutageError);
    expect(write).toThrow(/small\.sqlite .*free some space/);
  }
  expect(() => db.exec('INSERT INTO missing VALUES (1)')).not.toThrow(OutageError);
  db.exec('PRAGMA max_page_count = 1000');
  for (const write of writes) write();
  expect(db.prepare('SELECT count(*) AS rows FROM t').get()).toEqual({ rows: 3 });
});
