import { readdirSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { WindowFolder } from '../../../connectors/files/window-folder.js';
import { digest } from '../../../src/core/identity.js';
import { pageKey } from '../../../src/core/version.js';
import { scratchFolder } from '../../support/scratch.js';

const page = { source: 'w', pageId: '1' };
const [key, windows] = [pageKey(page), new Map([['a', { states: Int8Array.of(1, -2) }]])];

function filled() {
  const folder = new WindowFolder(join(scratchFolder(), 'windows'), '1');
  folder.set(key, windows);
  return { folder, file: join(folder.path, digest(key)) };
}

test('another process of the same release finds what was kept, and one of another release does not', () => {
  const { path } = filled().folder;
  expect(['1', '2'].map((release) => new WindowFolder(path, release).get(key))).toEqual([windows, undefined]);
});

test('a damaged file is a miss, and a folder that cannot be written is no error', () => {
  const { folder, file } = filled();
  writeFileSync(file, 'cut short');
  const blocked = new WindowFolder(file, '1');
  blocked.set(key, windows);
  expect([folder.get(key), blocked.get(key)]).toEqual([undefined, undefined]);
});

test('forgetting a page takes its half-written file too, and no other page', () => {
  const { folder } = filled();
  writeFileSync(join(folder.path, 'partial', `${digest(key)}.123`), 'half');
  folder.set('w:2', windows);
  folder.forget(page);
  expect(readdirSync(folder.path, { recursive: true }).sort()).toEqual([digest('w:2'), 'partial'].sort());
});

test('past its limit the oldest pages go', async () => {
  const { folder, file } = filled();
  utimesSync(file, 0, 0);
  const small = new WindowFolder(folder.path, '1', 1040);
  small.set('w:2', new Uint8Array(1000));
  await vi.waitFor(() => expect(small.get(key)).toBeUndefined(), 30_000);
  expect(small.get('w:2')).toHaveLength(1000);
});
