import { equal } from 'node:assert/strict';
import { Option, program } from 'commander';
import { round, sumBy } from 'es-toolkit';
import { openEmbeddedGraph } from '../../../connectors/embedded/graph.js';
import { openNeo4jGraph } from '../../../connectors/neo4j/graph.js';
import { wholeNumber } from '../../../src/app/cli/options.js';
import { range } from '../../../src/core/lists.js';
import type { Graph, PageWrite } from '../../../src/core/ports/graph.js';
import { startNeo4j } from '../../servers/neo4j.js';
import { inScratch } from '../../workspace.js';
import { clocks, folderBytes, markdownTable, mebibytes, type Figures } from '../figures.js';
import { countOf, ExpectedCounts } from './expected.js';
import { inventedEdits, inventedPages } from './invented-pages.js';

/** A run is reported in this many equal parts: of a million facts, the second lies around 100,000. */
const PARTS = 15;
const STORES = ['neo4j', 'embedded'];
/** Sized as a server that holds a million facts would be, and with the optimising compiler. */
const NEO4J = {
  settings: { 'server.memory.pagecache.size': '2g' },
  jvm: ['-Xms1g', '-Xmx1g', '-XX:TieredStopAtLevel=4'],
};

const options = program
  .description('Times writes into a new graph, and then checks its counts of nodes and edges.')
  .addOption(new Option('--store <names...>').choices(STORES).default(STORES))
  .option('--neo4j <uri>', 'an empty Neo4j, where what is written stays (default: one of its own)')
  .option('--facts <n>', 'how many to write, in new pages', wholeNumber(1), 1_000_000)
  .option('--edits <n>', 'write successive edits of one long page instead', wholeNumber(1))
  .option('--batch <n>', 'pages in a batch', wholeNumber(1), 64)
  .option('--writers <n>', 'batches in flight, as that many workers have', wholeNumber(1), 1)
  .parse()
  .opts<{ store: string[]; neo4j?: string; facts: number; edits?: number; batch: number; writers: number }>();

/** Batches are made while the clock is stopped. Several writers need enough of them to fall out of step. */
const BATCHES_AHEAD = options.writers === 1 ? 1 : 8 * options.writers;

async function writeAll(graph: Graph, batches: PageWrite[][]): Promise<void> {
  const queue = batches.values();
  async function writer(): Promise<void> {
    for (const batch of queue) await graph.writePages(batch);
  }
  await Promise.all(range(options.writers).map(writer));
}

async function timeParts(store: string, graph: Graph, folder: string, pid?: number): Promise<Figures[]> {
  const [unit, total, writes] = options.edits
    ? ['edits', options.edits, inventedEdits()]
    : ['facts', options.facts, inventedPages()];
  const expected = new ExpectedCounts();
  const parts: Figures[] = [];
  let done = 0;
  let last: PageWrite | undefined;
  for (const part of range(PARTS)) {
    const [from, end, spent] = [done, (total * (part + 1)) / PARTS, { wall: 0, node: 0, server: 0 }];
    while (done < end) {
      const batches = [];
      while (done < end && batches.length < BATCHES_AHEAD) {
        const batch = range(options.batch).map(() => (last = writes.next().value));
        if (!options.edits) for (const write of batch) expected.add(write);
        done += options.edits ? batch.length : sumBy(batch, ({ facts }) => facts.length);
        batches.push(batch);
      }
      const before = clocks(pid);
      await writeAll(graph, batches);
      const after = clocks(pid);
      for (const clock of ['wall', 'node', 'server'] as const) spent[clock] += after[clock] - before[clock];
    }
    if (done === from) continue;
    parts.push({
      Store: store,
      Size: `${from} to ${done} ${unit}`,
      'A second': Math.round((1000 * (done - from)) / spent.wall),
      'Node CPU, ms each': round(spent.node / (done - from), 3),
      'Server CPU, ms each': round(spent.server / (done - from), 3),
      'Node peak, MiB': mebibytes(1024 * process.resourceUsage().maxRSS),
      'Disk, MiB': mebibytes(await folderBytes(folder)),
    });
    console.error(JSON.stringify(parts.at(-1)));
  }
  if (options.edits && last) expected.add(last);
  await expected.check(graph);
  return parts;
}

async function measure(store: string, folder: string): Promise<Figures[]> {
  const server = store === 'neo4j' && !options.neo4j ? await startNeo4j({ folder, ...NEO4J }) : undefined;
  const uri = store === 'neo4j' && (server?.address ?? options.neo4j);
  const graph = await (uri ? openNeo4jGraph({ uri }) : openEmbeddedGraph(folder));
  try {
    equal(await countOf(graph, '(:Page)'), 0, 'the graph must be empty');
    return await timeParts(store, graph, folder, server?.pid);
  } finally {
    await graph.close();
    await server?.kill();
  }
}

const runs = [];
for (const store of options.store) runs.push(await inScratch((folder) => measure(store, folder)));
// The first part warms the compilers up.
const ends = runs.flatMap((parts) => parts.filter((_, i) => i === 1 || i === parts.length - 1));
console.log(`${markdownTable(ends)}\nAll counts of nodes and edges are right.`);
