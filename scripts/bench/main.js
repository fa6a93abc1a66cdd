// The benchmarks of speed and size, which docs/speed.md reports. Usage: npm run bench -- --help
import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { availableParallelism, cpus, tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { Argument, program } from 'commander';
import { markdownTable } from './figures.js';
import * as streams from './stream/benchmarks.js';

const pathOf = (relative) => fileURLToPath(new URL(relative, import.meta.url));

const stream = (benchmark) => async (files) => {
  const folder = mkdtempSync(join(tmpdir(), 'factstream-bench-'));
  try {
    for (const rows of await benchmark(files, folder)) console.log(`${markdownTable(rows)}\n`);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
};

function script(name, ...args) {
  if (spawnSync(process.execPath, [pathOf(name), ...args], { stdio: 'inherit' }).status !== 0)
    process.exitCode = 1;
}

const BENCHMARKS = {
  pages: stream(streams.pages),
  edits: stream(streams.edits),
  scale: stream(streams.scale),
  rounds: stream(streams.rounds),
  tensors: () => script('tensors.js'),
  graph: () => script('graph-writes.js'),
  workers: ({ revisions, wikidata }) => script('workers.js', '--input', revisions, '--wikidata', wikidata),
};

program
  .name('npm run bench --')
  .description(
    'Runs the benchmarks that are named, or else all, and prints a table for each. Keep the machine idle.',
  )
  .addArgument(new Argument('[benchmarks...]').choices(Object.keys(BENCHMARKS)))
  .option(
    '--revisions <file>',
    'revisions of many pages, as JSON lines',
    pathOf('../../sample/revisions.jsonl'),
  )
  .option('--wikidata <file>', 'their Wikidata dump', pathOf('../../sample/wikidata.json'))
  .option('--history <file>', 'successive revisions, in any form that `run` reads (default: --revisions)')
  .action(async (names, { revisions, wikidata, history = revisions }) => {
    console.log(`${availableParallelism()} cores of ${cpus()[0].model}, Node ${process.versions.node}\n`);
    for (const name of names.length ? names : Object.keys(BENCHMARKS)) {
      console.log(`## ${name}\n`);
      await BENCHMARKS[name]({ revisions, wikidata, history });
    }
  });
await program.parseAsync();
