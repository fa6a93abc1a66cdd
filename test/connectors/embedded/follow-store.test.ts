import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { FollowStores } from '../../../connectors/embedded/follow-store.js';
import { openDatabase, type Database } from '../../../connectors/embedded/sqlite.js';
import { OutageError } from '../../../src/core/ports/errors.js';
import { scratchFolder } from '../../support/scratch.js';

vi.mock('../../../connectors/embedded/sqlite.js', { spy: true });

test('a note that finds no room is an outage, and can be repeated', () => {
  const stores = new FollowStores(join(scratchFolder(), 'follow.sqlite'));
  onTestFinished(() => stores.close());
  const db = vi.mocked(openDatabase).mock.results[0]?.value as Database;
  const [store, setting] = [stores.of('wiki'), 'x'.repeat(100_000)];
  db.exec('PRAGMA max_page_count = 1');
  expect(() => store.note({ setting })).toThrow(OutageError);
  db.exec('PRAGMA max_page_count = 1000');
  store.note({ setting });
  expect(store.notes().setting).toBe(setting);
});
