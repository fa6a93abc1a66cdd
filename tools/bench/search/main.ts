import { equal, ok } from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { Option, program } from 'commander';
import { sumBy } from 'es-toolkit';
import { openEmbeddedGraph, openEmbeddedGraphReader } from '../../../connectors/embedded/graph.js';
import { openNeo4jGraph } from '../../../connectors/neo4j/graph.js';
import { wholeNumber } from '../../../src/app/cli/options.js';
import { searchOf } from '../../../src/app/searching.js';
import { at, range } from '../../../src/core/lists.js';
import type { Graph, GraphBrowser } from '../../../src/core/ports/graph.js';
import { startNeo4j } from '../../servers/neo4j.js';
import { inScratch } from '../../workspace.js';
import { clocks, markdownTable, type Figures } from '../figures.js';
import { countOf } from '../graph/expected.js';
import { multiplyGraph } from './copies.js';
import { namedPages, wellKnownThing } from './named-pages.js';

const STORES = ['neo4j', 'embedded'];
const [BATCH, WARM_UP, ASKED] = [64, 6, 21];
/** Longer than a reader with no writer keeps the embedded graph open for other calls than a search. */
const IDLE_MS = 150;
const NEO4J = { settings: { 'server.memory.pagecache.size': '2g' }, jvm: ['-Xms1g', '-Xmx1g'] };

const options = program
  .description('Times searches of invented facts, and checks that each finds what it names.')
  .addOption(new Option('--store <names...>').choices(STORES).default(STORES))
  .option('--facts <n>', 'how many to write', wholeNumber(1), 1_000_000)
  .option('--times <n>', 'copy the embedded graph in bulk, to this many times its size', wholeNumber(1), 1)
  .option('--data <dir>', 'keep the graphs here, and use them again at the next run')
  .parse()
  .opts<{ store: string[]; facts: number; times: number; data?: string }>();

const pages = namedPages();
const people = range(WARM_UP + ASKED).map(() => at(pages.next().value.facts, 0).subject.label);
const things = range(WARM_UP + ASKED).map((n) => wellKnownThing(1 + (n % 10)));
const WORDINGS: Record<string, [names: string[], wordings: string[]]> = {
  'A name': [people, ['X']],
  'A question': [people, ['where did X go to college?', 'when was X born?', 'which company employs X?']],
  'One of the ten best-known things': [things, ['who studied at X?', 'X', 'who was born in X?']],
};

/** False if it was filled before. */
async function fill(graph: Graph): Promise<boolean> {
  if (!(await graph.state()).isEmpty) return false;
  const pages = namedPages();
  for (let done = 0; done < options.facts;) {
    const batch = range(BATCH).map(() => pages.next().value);
    done += sumBy(batch, ({ facts }) => facts.length);
    await graph.writePages(batch);
  }
  return true;
}

async function time(store: string, graph: GraphBrowser, { pauseMs = 0, pid = 0 } = {}): Promise<Figures[]> {
  // The graph's own counts leave out the copies.
  const [search, facts] = [searchOf(graph), await countOf(graph, '(:Fact)')];
  const rows: Figures[] = [];
  for (const [kind, [names, wordings]] of Object.entries(WORDINGS)) {
    const times: { wall: number; cpu: number }[] = [];
    for (const [n, name] of names.entries()) {
      await sleep(pauseMs);
      const before = clocks(pid);
      const found = await search(at(wordings, n % wordings.length).replace('X', name));
      const after = clocks(pid);
      times.push({
        wall: after.wall - before.wall,
        cpu: after.node + after.server - before.node - before.server,
      });
      equal(found.entities[0]?.label, name);
      ok(found.facts.length >= 5);
    }
    const quantile = (clock: 'wall' | 'cpu', share: number): number => {
      const sorted = times.slice(WARM_UP).sort((a, b) => a[clock] - b[clock]);
      return Math.round(at(sorted, Math.floor(share * ASKED))[clock]);
    };
    rows.push({
      Store: store,
      Facts: facts,
      Words: kind,
      'Median, ms': quantile('wall', 0.5),
      '90th percentile': quantile('wall', 0.9),
      'CPU, median': quantile('cpu', 0.5),
    });
  }
  await graph.close();
  return rows;
}

async function embedded(folder: string): Promise<Figures[]> {
  const writer = await openEmbeddedGraph(folder);
  const isNew = await fill(writer);
  await writer.close();
  if (isNew && options.times > 1) await multiplyGraph(folder, options.times);
  return [
    ...(await time('embedded', await openEmbeddedGraph(folder))),
    ...(await time('embedded, no writer', await openEmbeddedGraphReader(folder), { pauseMs: IDLE_MS })),
  ];
}

async function neo4j(folder: string): Promise<Figures[]> {
  const server = await startNeo4j({ folder, ...NEO4J });
  try {
    const graph = await openNeo4jGraph({ uri: server.address });
    await fill(graph);
    return await time('neo4j', graph, { pid: server.pid });
  } finally {
    await server.kill();
  }
}

const runs = [];
for (const store of options.store) {
  const measure = store === 'neo4j' ? neo4j : embedded;
  runs.push(await (options.data ? measure(`${options.data}/${store}`) : inScratch(measure)));
}
console.log(markdownTable(runs.flat()));
