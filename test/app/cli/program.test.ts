import { expect, test } from 'vitest';
import { createProgram } from '../../../src/app/cli/program.js';

const namesFor = async (...args: string[]) => (await createProgram(args)).commands.map((one) => one.name());
const all = await namesFor();

test('each command that is named is there, without most others', async () => {
  for (const name of all) {
    const names = await namesFor('--data', 'status', name, 'run');
    expect([name, names.includes(name), names.length < 5]).toEqual([name, true, true]);
  }
});

test.each(['--help run', 'help run', 'statsu', '--data run'])('"%s" has every command', async (line) => {
  expect(await namesFor(...line.split(' '))).toEqual(all);
});
