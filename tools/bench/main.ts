import { Argument, Command } from 'commander';
import { execaNode } from 'execa';
import { numberWhere } from '../../src/app/cli/options.js';
import { inScratch, SAMPLE } from '../workspace.js';
import { dump } from './dump/benchmark.js';
import { MACHINE, markdownTable } from './figures.js';
import { edits, pages, rounds, scale } from './stream/benchmarks.js';
import { workers } from './stream/workers.js';

const ON_FILES = new Map(Object.entries({ pages, edits, scale, rounds, workers, dump }));
/** These are programs with options of their own. */
const PROGRAMS = ['tensors', 'graph', 'search', 'day'];
const NAMES = [...ON_FILES.keys(), ...PROGRAMS];

const program = new Command('npm run bench --')
  .description(
    'Runs the benchmarks that are named, or else all, and prints their figures. Keep the machine idle.',
  )
  .addArgument(new Argument('[benchmarks...]').choices(NAMES))
  .option('--revisions <file>', 'revisions of many pages, as JSON lines', SAMPLE.revisions)
  .option('--wikidata <file>', 'their Wikidata dump', SAMPLE.wikidata)
  .option('--history <file>', 'successive revisions, in any form that `run` reads (default: --revisions)')
  .option('--python <program>', 'one that has PyTorch, to time BERT-base beside `pages`')
  .option('--entities <file>', 'Wikidata entities, one a line, for `dump` to repeat', SAMPLE.wikidata)
  .option(
    '--gigabytes <n>',
    'how far it repeats them',
    numberWhere('above 0', (size) => size > 0),
    5,
  )
  .parse();

console.log(`${MACHINE}\n`);
for (const name of program.args.length ? program.args : NAMES) {
  console.log(`## ${name}\n`);
  const benchmark = ON_FILES.get(name);
  if (benchmark) {
    const tables = await inScratch((folder) => benchmark(program.opts(), folder));
    for (const rows of tables) console.log(`${markdownTable(rows)}\n`);
  } else {
    const { failed } = await execaNode(new URL(`${name}/main.js`, import.meta.url), {
      stdio: 'inherit',
      ipc: false,
      reject: false,
    });
    if (failed) process.exitCode = 1;
  }
}
