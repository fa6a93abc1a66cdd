import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { memoryWatch } from '../../../connectors/embedded/memory-watch.js';
import { scratchFolder } from '../../support/scratch.js';

const built = new URL('../../../dist/connectors/embedded/memory-watch.js', import.meta.url);

test.each([
  ['fills its heap', 'for (const held = []; ; ) held.push(Array(1000).fill({}))', 'SIGABRT', true],
  ['is killed', "process.kill(process.pid, 'SIGKILL')", 'SIGKILL', false],
])('tells of a process that %s', (_, fate, signal, ranOut) => {
  const cwd = scratchFolder();
  const program = `await (await import('${built.href}')).memoryWatch('.').start('page'); ${fate}`;
  const ended = spawnSync(
    process.execPath,
    ['--max-old-space-size=128', '--input-type=module', '-e', program],
    { cwd },
  );
  expect([ended.signal, memoryWatch(cwd).ranOut('page')]).toEqual([signal, ranOut]);
});
