import { execFile } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { scratchFolder } from '../support/scratch.js';
import { kafkaBrokers, neo4jUri } from '../support/servers.js';

const MAIN = fileURLToPath(new URL('../../dist/tools/drills/main.js', import.meta.url));

/** In one folder, drills with the same input share their undisturbed run. */
const OUT = scratchFolder();

const drills = (args: string[]) =>
  promisify(execFile)(process.execPath, [MAIN, '--short', '--out', OUT, ...args]);
const passed = (stdout: string) => stdout.match(/^\S+(?= +passed)/gm);

test('the embedded drills pass, and so the checks find the faults that are planted for them', async () => {
  const names = ['kills-embedded', 'control'];
  expect(passed((await drills(['--jobs', '2', ...names])).stdout)).toEqual(names);
});

test.skipIf(!kafkaBrokers || !neo4jUri)('the drills on Kafka and Neo4j pass', async () => {
  const names = ['kills', 'last-evidence'];
  expect(passed((await drills(names)).stdout)).toEqual(names);
});

test('a drill that fails is in the table, and the exit code is 1', async () => {
  await expect(drills(['control', '--device', 'abacus'])).rejects.toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/^control +FAILED .*abacus/m),
  });
});
