import { randomUUID } from 'node:crypto';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { afterAll, afterEach, beforeEach, describe, expect, it, onTestFinished, vi } from 'vitest';
import { openSqliteLog } from '../../../connectors/embedded/sqlite-log.js';
import { SqliteTopics } from '../../../connectors/embedded/sqlite-topics.js';
import type { Log } from '../../../src/core/ports/log.js';
import { collect, logContract, numbered, PATIENCE_MS, take, texts } from '../log.contract.js';

const DAY_MS = 24 * 60 * 60 * 1000;
const folder = mkdtempSync(join(tmpdir(), 'factstream-log-'));
const newPath = () => join(folder, `${randomUUID()}.sqlite`);
afterAll(() => rmSync(folder, { recursive: true }));

describe('the SQLite log keeps the contract', () => {
  logContract(() => {
    const path = newPath();
    return async () => openSqliteLog(path);
  });
});

describe('the SQLite log', () => {
  let path: string;
  let log: Log;

  beforeEach(() => {
    path = newPath();
    log = openSqliteLog(path);
  });
  afterEach(async () => {
    vi.useRealTimers();
    await log.close();
  });

  async function passDays(days: number): Promise<void> {
    vi.setSystemTime(Date.now() + days * DAY_MS);
    await log.append('models', []);
  }

  it('wakes a reader on an append in the same process, with no timer firing', async () => {
    vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
    const waiting = (await log.subscribe('revisions', 'build')).next(PATIENCE_MS);
    await setImmediate();
    expect(vi.getTimerCount()).toBe(1);
    await log.append('revisions', numbered(1));
    expect(await waiting).toMatchObject({ offset: 0 });
  });

  it('finds what another connection appends, with nothing to wake it', async () => {
    const elsewhere = new SqliteTopics(path);
    onTestFinished(() => elsewhere.close());
    const waiting = (await log.subscribe('revisions', 'build')).next(PATIENCE_MS);
    await setImmediate();
    elsewhere.append('revisions', numbered(1));
    expect(await waiting).toMatchObject({ offset: 0 });
    expect(await log.append('revisions', numbered(1))).toBe(1);
  });

  it("drops records as they pass their topic's retention", async () => {
    await log.append('models', numbered(1));
    await log.append('dead-letters', numbered(2));
    await passDays(50);
    await log.append('dead-letters', numbered(1, { first: 2 }));
    await passDays(50);
    expect(texts(await collect(log.read('dead-letters')))).toEqual(['2']);
    expect(texts(await collect(log.read('models')))).toEqual(['0']);
  });

  it('keeps old records until the slowest group has committed them', async () => {
    await log.append('groups', numbered(3));
    const quick = await log.subscribe('groups', 'quick');
    const slow = await log.subscribe('groups', 'slow');
    await quick.commit((await take(quick, 3))[2]!);
    await slow.commit((await take(slow, 1))[0]!);
    await passDays(8);
    expect(await log.progress('groups', 'new')).toEqual({ consumed: 1, lag: 2 });
  });

  it('keeps all that is unread, and only the newest bytes of what is read', async () => {
    const small = openSqliteLog(newPath(), 250);
    onTestFinished(() => small.close());
    const hundredBytes = { key: 'page', value: Buffer.alloc(100) };
    const reader = await small.subscribe('revisions', 'build');
    await small.append('revisions', Array(10).fill(hundredBytes));
    await reader.commit((await take(reader, 6))[5]!);
    await small.append('revisions', [hundredBytes]);
    expect(await small.progress('revisions', 'new')).toEqual({ consumed: 4, lag: 7 });
  });

  it('keeps old revisions that nobody has subscribed to, but not old output', async () => {
    await log.append('revisions', numbered(3));
    await log.append('page-facts', numbered(3));
    await passDays(8);
    expect(await log.progress('revisions', 'new')).toEqual({ consumed: 0, lag: 3 });
    expect(await log.progress('page-facts', 'new')).toEqual({ consumed: 3, lag: 0 });
  });
});
