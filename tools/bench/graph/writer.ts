// One run of the benchmark, in a process of its own. It takes a `Run` as its argument, and prints its `Timing`.
import { equal } from 'node:assert/strict';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { sumBy } from 'es-toolkit';
import type * as Embedded from '../../../connectors/embedded/graph.js';
import type * as Neo4j from '../../../connectors/neo4j/graph.js';
import { range } from '../../../src/core/lists.js';
import type { Graph, PageWrite } from '../../../src/core/ports/graph.js';
import { inRepository } from '../../workspace.js';
import { clocks, mebibytes } from '../figures.js';
import { asBuilt } from './as-built.js';
import { countOf, ExpectedCounts } from './expected.js';
import { inventedEdits, inventedPages } from './invented-pages.js';

export interface Run {
  /** The checkout whose graph is written, if not this one. */
  baseline?: string;
  folder: string;
  server?: { address: string; pid?: number };
  pages: 'built' | 'plain';
  facts: number;
  edits?: number;
  batch: number;
  writers: number;
}

type Spent = Record<'wall' | 'node' | 'server', number>;

export interface Timing {
  written: number;
  /** In milliseconds, for each fact or edit. */
  each: Spent;
  peakBytes: number;
}

/** A run is told in this many parts. */
const PARTS = 12;

const run = JSON.parse(process.argv[2]!) as Run;
/** Batches are made while the clock is stopped. Several writers need enough of them to fall out of step. */
const BATCHES_AHEAD = run.writers === 1 ? 1 : 8 * run.writers;
/** A server's compilers need the first third. The embedded graph does its work in bursts, so all of it counts. */
const WARM_UP = run.server ? PARTS / 3 : 0;

async function open(): Promise<Graph> {
  const load = <Module>(store: string): Promise<Module> =>
    import(
      pathToFileURL(join(run.baseline ?? inRepository(), `dist/connectors/${store}/graph.js`)).href
    ) as Promise<Module>;
  return run.server
    ? (await load<typeof Neo4j>('neo4j')).openNeo4jGraph({ uri: run.server.address })
    : (await load<typeof Embedded>('embedded')).openEmbeddedGraph(run.folder);
}

async function timed(work: () => Promise<unknown>, spent: Spent): Promise<void> {
  const before = clocks(run.server?.pid);
  await work();
  const after = clocks(run.server?.pid);
  for (const clock of ['wall', 'node', 'server'] as const) spent[clock] += after[clock] - before[clock];
}

function writeAll(graph: Graph, batches: PageWrite[][]): Promise<unknown> {
  const queue = batches.values();
  async function writer(): Promise<void> {
    for (const batch of queue) await graph.writePages(batch);
  }
  return Promise.all(range(run.writers).map(writer));
}

async function timeWrites(graph: Graph, expected: ExpectedCounts): Promise<Timing> {
  const [total, plain] = run.edits ? [run.edits, inventedEdits()] : [run.facts, inventedPages()];
  const writes = run.pages === 'built' ? asBuilt(plain) : plain;
  let [done, untimed, spent] = [0, 0, { wall: 0, node: 0, server: 0 }];
  let last: PageWrite | undefined;
  for (const part of range(PARTS)) {
    if (part === WARM_UP) [untimed, spent] = [done, { wall: 0, node: 0, server: 0 }];
    const [from, since, end] = [done, spent.wall, (total * (part + 1)) / PARTS];
    while (done < end) {
      const batches: PageWrite[][] = [];
      while (done < end && batches.length < BATCHES_AHEAD) {
        const batch = range(run.batch).map(() => (last = writes.next().value));
        if (!run.edits) for (const write of batch) expected.add(write);
        done += run.edits ? batch.length : sumBy(batch, ({ facts }) => facts.length);
        batches.push(batch);
      }
      await timed(() => writeAll(graph, batches), spent);
    }
    const rate = Math.round((1000 * (done - from)) / (spent.wall - since));
    if (done > from)
      console.error(`${from} to ${done}: ${rate} a second, ${mebibytes(process.memoryUsage.rss())} MiB`);
  }
  if (run.edits && last) expected.add(last);
  // Only then is every change in the database itself.
  await timed(() => graph.close(), spent);
  const each = (ms: number): number => ms / (done - untimed);
  return {
    written: done,
    each: { wall: each(spent.wall), node: each(spent.node), server: each(spent.server) },
    peakBytes: 1024 * process.resourceUsage().maxRSS,
  };
}

const [graph, expected] = [await open(), new ExpectedCounts()];
equal(await countOf(graph, '(:Page)'), 0, 'the graph must be empty');
const timing = await timeWrites(graph, expected);
const written = await open();
try {
  await expected.check(written);
  if (!run.baseline) await expected.checkTypedEdges(written);
} finally {
  await written.close();
}
console.log(JSON.stringify(timing));
