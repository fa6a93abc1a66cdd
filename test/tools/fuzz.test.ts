import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { fileTargets } from '../../tools/fuzz/file-targets.js';
import { RECORD_TARGETS } from '../../tools/fuzz/record-targets.js';
import { TEXT_TARGETS } from '../../tools/fuzz/text-targets.js';

const folder = mkdtempSync(join(tmpdir(), 'factstream-fuzz-'));
afterAll(() => rmSync(folder, { recursive: true }));
const targets = [...TEXT_TARGETS, ...RECORD_TARGETS, ...fileTargets(folder)];

test.each(targets)('a short run of the fuzzer finds no fault in $name', async ({ fuzz }) => {
  await expect(fuzz({ seed: 1, runs: 150 })).resolves.toBeUndefined();
});
