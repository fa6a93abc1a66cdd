import { Command } from 'commander';
import { wholeNumber } from '../../src/app/cli/options.js';
import { inScratch } from '../workspace.js';
import { fileTargets } from './file-targets.js';
import { LIMITS } from './limits.js';
import { RECORD_TARGETS } from './record-targets.js';
import { checkGrowth, type FuzzPlan } from './target.js';
import { checkWarmAgainstCold, TEXT_TARGETS } from './text-targets.js';

const program = new Command('npm run fuzz --')
  .description('Fuzzes each parser, and tries each limit on input.')
  .argument('[word...]', 'only the checks that are named with one of these')
  .option('--seed <n>', 'the same seed gives the same input', wholeNumber(0), 1)
  .option('--runs <n>', 'inputs for each parser', wholeNumber(1), 5000)
  .parse();
const [words, { seed, runs }] = [program.args, program.opts<FuzzPlan>()];

await inScratch(async (folder) => {
  const checks: Record<string, () => void | Promise<string | void>> = {};
  for (const { name, fuzz, growth } of [...TEXT_TARGETS, ...RECORD_TARGETS, ...fileTargets(folder)]) {
    checks[`${name}: properties`] = () => fuzz({ seed, runs });
    if (growth) checks[`${name}: growth`] = () => checkGrowth(growth, { seed, runs: Math.ceil(runs / 100) });
  }
  checks['wikitext: warm and cold'] = () => checkWarmAgainstCold({ seed, runs });
  for (const [name, check] of LIMITS) checks[`limits: ${name}`] = check;

  const chosen = Object.entries(checks).filter(
    ([name]) => !words.length || words.some((word) => name.includes(word)),
  );
  if (!chosen.length) {
    console.error(`No check is named with ${words.join(' or ')}`);
    process.exitCode = 2;
  }
  for (const [name, check] of chosen) {
    try {
      const usage = await check();
      console.log(`ok      ${name}${usage ? ` (${usage})` : ''}`);
    } catch (error) {
      console.log(`FAILED  ${name}\n${(error as Error).message}`);
      process.exitCode = 1;
    }
  }
});
