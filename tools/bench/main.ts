import { Argument, Command } from 'commander';
import { execaNode } from 'execa';
import { numberWhere, wholeNumber } from '../../src/app/cli/options.js';
import { inScratch, SAMPLE } from '../workspace.js';
import { dump } from './dump/benchmark.js';
import { MACHINE, markdownTable } from './figures.js';
import { edits, pages, rounds, scale } from './stream/benchmarks.js';
import { workers } from './stream/workers.js';

const ON_FILES = new Map(Object.entries({ pages, edits, scale, rounds, workers, dump }));
/** These are programs with options of their own, and are handed those of ours that are listed. */
const PROGRAMS: Record<string, string[]> = {
  tensors: ['python'],
  graph: ['baseline', 'facts'],
  search: [],
  day: [],
};
const NAMES = [...ON_FILES.keys(), ...Object.keys(PROGRAMS)];

const program = new Command('npm run bench --')
  .description(
    'Runs the benchmarks that are named, or else all, and prints their figures. Keep the machine idle.',
  )
  .addArgument(new Argument('[benchmarks...]').choices(NAMES))
  .option('--revisions <file>', 'revisions of many pages, as JSON lines', SAMPLE.revisions)
  .option('--wikidata <file>', 'their Wikidata dump', SAMPLE.wikidata)
  .option('--pages <n>', 'how many of their pages `pages` and `scale` take (default: all)', wholeNumber(1))
  .option(
    '--history <file>',
    'successive revisions, as `run` reads them, or packed by xz (default: --revisions)',
  )
  .option(
    '--baseline <dir>',
    'a built checkout of an earlier commit, to run beside `pages`, `edits` and `graph`',
  )
  .option('--python <program>', 'one that has PyTorch, for `tensors`, and to time BERT-base beside `pages`')
  .option('--facts <n>', 'how many `graph` writes', wholeNumber(1))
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
    const given = Object.entries(program.opts()).filter(([option]) => PROGRAMS[name]?.includes(option));
    const args = given.map(([option, value]) => `--${option}=${value}`);
    const { failed } = await execaNode(new URL(`${name}/main.js`, import.meta.url), args, {
      stdio: 'inherit',
      ipc: false,
      reject: false,
    });
    if (failed) process.exitCode = 1;
  }
}
