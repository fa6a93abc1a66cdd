import { join, resolve } from 'node:path';
import { Option, program } from 'commander';
import { round } from 'es-toolkit';
import { execaNode } from 'execa';
import { HEAP_GROWTH } from '../../../connectors/heap-growth.js';
import { wholeNumber } from '../../../src/app/cli/options.js';
import { startNeo4j } from '../../servers/neo4j.js';
import { inScratch } from '../../workspace.js';
import { folderBytes, markdownTable, mebibytes, type Figures } from '../figures.js';
import type { Run, Timing } from './writer.js';

const STORES = ['neo4j', 'embedded'];
/** Sized as a server that holds a million facts would be, and with the optimising compiler. Its files hold no reserve. */
const NEO4J = {
  settings: { 'server.memory.pagecache.size': '2g', 'db.store.files.preallocate': false },
  jvm: ['-Xms1g', '-Xmx1g', '-XX:TieredStopAtLevel=4'],
};

const { store, neo4j, baseline, ...options } = program
  .description('Times writes into a new graph, and then checks its counts of nodes and edges.')
  .addOption(new Option('--store <names...>').choices(STORES).default(STORES))
  .addOption(
    new Option(
      '--pages <sort>',
      'as a builder writes them, or with no kinds or local names and five properties',
    )
      .choices(['built', 'plain'])
      .default('built'),
  )
  .option('--baseline <dir>', 'a built checkout of an earlier commit, which writes the same pages')
  .addOption(
    new Option(
      '--neo4j <uri>',
      'an empty Neo4j, where what is written stays (default: one of its own)',
    ).conflicts('baseline'),
  )
  .option('--facts <n>', 'how many to write, in new pages', wholeNumber(1), 1_000_000)
  .option('--edits <n>', 'write successive edits of one long page instead', wholeNumber(1))
  .option('--batch <n>', 'pages in a batch', wholeNumber(1), 64)
  .option('--writers <n>', 'batches in flight, as that many workers have', wholeNumber(1), 1)
  .parse()
  .opts<Omit<Run, 'folder' | 'server'> & { store: string[]; neo4j?: string }>();

async function write(run: Run): Promise<Timing> {
  const { stdout } = await execaNode(new URL('writer.js', import.meta.url), [JSON.stringify(run)], {
    nodeOptions: [HEAP_GROWTH],
    stderr: 'inherit',
    ipc: false,
  });
  return JSON.parse(stdout) as Timing;
}

/** The disk is measured once the store is shut down, and without Neo4j's transaction logs. */
async function measure(name: string, folder: string, checkout?: string): Promise<Record<string, number>> {
  const own = name === 'neo4j' && !neo4j ? await startNeo4j({ folder, ...NEO4J }) : undefined;
  const server = name === 'neo4j' ? (own ?? { address: neo4j! }) : undefined;
  const { written, each, peakBytes } = await write({
    ...options,
    baseline: checkout,
    folder,
    server,
  }).finally(own?.stop);
  return {
    'A second': 1000 / each.wall,
    'Node CPU, µs each': 1000 * each.node,
    'Server CPU, µs each': 1000 * each.server,
    'Node peak, MiB': mebibytes(peakBytes),
    'Disk, bytes each': (await folderBytes(server ? join(folder, 'data/databases/neo4j') : folder)) / written,
  };
}

const rows: Figures[] = [];
for (const name of store) {
  const add = (
    checkout: string,
    figures: Record<string, number>,
    shown: (figure: number, column: string) => number,
  ): void => {
    const cells = Object.entries(figures).map(
      ([column, figure]) => [column, shown(figure, column) || ''] as const,
    );
    rows.push({ Store: name, Checkout: checkout, ...Object.fromEntries(cells) });
  };
  const ours = await inScratch((folder) => measure(name, folder));
  add('this', ours, Math.round);
  if (!baseline) continue;
  const earlier = await inScratch((folder) => measure(name, folder, resolve(baseline)));
  add('baseline', earlier, Math.round);
  add('ratio', ours, (figure, column) => round(figure / earlier[column]!, 2));
}
console.log(`${markdownTable(rows)}\nAll counts of nodes and edges are right.`);
