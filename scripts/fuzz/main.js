// Fuzzes each parser and tries each limit, or those named with one of the words. The same seed gives the same input.
// Usage: npm run fuzz -- [--seed N] [--runs N] [WORD...]
import { parseArgs } from 'node:util';
import { removeScratch } from './file-targets.js';
import { checkGrowth } from './growth.js';
import { LIMITS } from './limits.js';
import { checkWarmAgainstCold, fuzz, TARGETS } from './properties.js';

const { values, positionals: words } = parseArgs({
  options: { seed: { type: 'string', default: '1' }, runs: { type: 'string', default: '5000' } },
  allowPositionals: true,
});
const [seed, runs] = [Number(values.seed), Number(values.runs)];
const checks = [
  ...TARGETS.map((target) => [`${target.name}: properties`, () => fuzz(target, { seed, runs })]),
  ['wikitext: warm and cold', () => checkWarmAgainstCold({ seed, runs })],
  ...TARGETS.filter(({ read }) => read).map((target) => [
    `${target.name}: growth`,
    () => checkGrowth(target, { seed, runs: Math.ceil(runs / 100) }),
  ]),
  ...LIMITS,
].filter(([name]) => !words.length || words.some((word) => name.includes(word)));

if (!checks.length || !Number.isInteger(seed) || !Number.isInteger(runs) || runs < 1) {
  console.error('Usage: npm run fuzz -- [--seed N] [--runs N] [WORD...]');
  process.exitCode = 2;
} else {
  for (const [name, check] of checks) {
    try {
      const usage = await check();
      console.log(`ok      ${name}${usage ? ` (${usage})` : ''}`);
    } catch (error) {
      console.log(`FAILED  ${name}\n${error.message}`);
      process.exitCode = 1;
    }
  }
}
removeScratch();
