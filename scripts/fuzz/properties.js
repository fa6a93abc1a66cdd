import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fc from 'fast-check';
import { FILE_TARGETS } from './file-targets.js';
import { RECORD_TARGETS } from './record-targets.js';
import { readWikitext, TEXT_TARGETS, wikitexts } from './text-targets.js';

export const TARGETS = [...TEXT_TARGETS, ...RECORD_TARGETS, ...FILE_TARGETS];

/** Throws with the smallest input that it finds to fail the target's check. */
export function fuzz({ inputs, check }, { seed, runs }) {
  const property = fc.asyncProperty(inputs, async (input) => void (await check(input)));
  return fc.assert(property, { seed, numRuns: runs, includeErrorInReport: true });
}

const READ_AFRESH = `
  import { json } from 'node:stream/consumers';
  import { readWikitext } from ${JSON.stringify(new URL('text-targets.js', import.meta.url))};
  console.log(JSON.stringify((await json(process.stdin)).reverse().map(readWikitext).reverse()));`;

/** A page must read the same after the pages before it as in a new process that starts from the other end. */
export function checkWarmAgainstCold({ seed, runs }) {
  const pages = fc.sample(wikitexts, { seed, numRuns: runs });
  const options = { input: JSON.stringify(pages), maxBuffer: Infinity };
  const cold = JSON.parse(
    execFileSync(process.execPath, ['--input-type=module', '-e', READ_AFRESH], options),
  );
  pages.forEach((page, at) => assert.deepEqual(readWikitext(page) ?? null, cold[at], JSON.stringify(page)));
}
