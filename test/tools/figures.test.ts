import { mkdirSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { cpuSeconds, folderBytes, markdownTable } from '../../tools/bench/figures.js';
import { scratchFolder } from '../support/scratch.js';

test('a table puts each cell under its name', () => {
  const rows = [
    { Store: 'a', Seconds: 1 },
    { Seconds: 2, Store: 'b' },
  ];
  expect(markdownTable(rows)).toBe('| Store | Seconds |\n| --- | --- |\n| a | 1 |\n| b | 2 |');
});

test("a folder's size counts the folders within it, and is zero before it is made", async () => {
  const [folder, inner] = [scratchFolder(), 'inner'];
  expect(await folderBytes(join(folder, inner))).toBe(0);
  mkdirSync(join(folder, inner));
  writeFileSync(join(folder, inner, 'file'), 'four');
  expect(await folderBytes(folder)).toBe(4 + statSync(join(folder, inner)).size);
});

test.runIf(process.platform === 'linux')("a process's CPU time is the one that Node reports", () => {
  const seconds = () => Object.values(process.cpuUsage()).reduce((user, system) => user + system) / 1e6;
  const [before, read, after] = [seconds(), cpuSeconds(process.pid), seconds()];
  // Its two parts are each rounded down to a tick.
  expect(read).toBeGreaterThan(before - 0.03);
  expect(read).toBeLessThan(after + 0.03);
});
