import { execFile } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { resolve } from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { scratchFolder } from './support/scratch.js';

const PRINTED = {
  'extract.ts': ['headquarters location: subject = Halm AB, value = Lunsby'],
  'plugins.ts': ['crm:17 supplies crm:42 (Halm AB, Nordvik Shipping)'],
  'stream.ts': [
    'halm as of 2024-03-02T00:00:00.000Z has 1 fact(s)',
    'retracted: Halm AB is based in Lunsby.',
  ],
};

test.each(readdirSync('examples').filter((name) => name.endsWith('.ts')))(
  'examples/%s runs, and ends',
  async (name) => {
    const program = resolve('dist/examples', name.replace(/ts$/, 'js'));
    const { stdout } = await promisify(execFile)(process.execPath, [program], {
      cwd: scratchFolder(),
      timeout: 200_000,
    });
    for (const line of PRINTED[name]) expect(stdout.split('\n')).toContain(line);
  },
);
