// Times writes into a new graph: new pages as it grows, or successive edits of one large page. Then checks its counts.
// Usage: node scripts/bench/graph-writes.js [--store neo4j|embedded] [--facts N | --edits N] [--batch N] [--json]
// --writers N keeps that many batches in flight, as that many workers do.
// It starts a Neo4j of its own, unless --neo4j URI names an empty one. What it writes there stays.
import assert from 'node:assert/strict';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { openEmbeddedGraph } from '../../dist/connectors/embedded/graph.js';
import { openNeo4jGraph } from '../../dist/connectors/neo4j/graph.js';
import { valueKey } from '../../dist/src/core/identity.js';
import { range, sum } from '../../dist/src/core/lists.js';
import { startNeo4j } from '../servers/neo4j.js';
import { runningServer } from '../servers/server-process.js';
import { cpuSeconds, folderBytes, markdownTable, mebibytes } from './figures.js';
import { inventedEdits, inventedPage } from './invented-pages.js';

/** A run is reported in this many equal parts: of a million facts, the second lies around 100,000. */
const PARTS = 15;
/** Sized as a server that holds a million facts would be, and with the optimising compiler. */
const NEO4J = {
  settings: { 'server.memory.pagecache.size': '2g' },
  jvm: ['-Xms1g', '-Xmx1g', '-XX:TieredStopAtLevel=4'],
};

const { values: options } = parseArgs({
  options: {
    store: { type: 'string', multiple: true, default: ['neo4j', 'embedded'] },
    neo4j: { type: 'string' },
    facts: { type: 'string', default: '1000000' },
    edits: { type: 'string' },
    batch: { type: 'string', default: '64' },
    writers: { type: 'string', default: '1' },
    json: { type: 'boolean', default: false },
  },
});

/** Batches are made while the clock is stopped. Several writers need enough of them to fall out of step. */
const BATCHES_AHEAD = options.writers === '1' ? 1 : 8 * options.writers;

const STORES = {
  embedded: async (folder) => ({ graph: await openEmbeddedGraph(folder) }),
  async neo4j(folder) {
    if (options.neo4j) return { graph: await openNeo4jGraph({ uri: options.neo4j }) };
    const { address, kill } = await startNeo4j({ folder, ...NEO4J });
    return { graph: await openNeo4jGraph({ uri: address }), stop: kill, pid: runningServer(folder).pid };
  },
};

/** Of this process, and on Linux of the server too. */
function cpuMs(pid) {
  const { user, system } = process.cpuUsage();
  const server = pid && process.platform === 'linux' ? 1000 * cpuSeconds(pid) : 0;
  return { client: (user + system) / 1000, server };
}

/** What the graph must hold of the pages' last writes, by the pattern that counts it. */
class Expected {
  counts = {};
  terms = new Set();

  add({ facts }) {
    const count = (pattern, more = 1) => (this.counts[pattern] = (this.counts[pattern] ?? 0) + more);
    const active = "(:Fact {status: 'active'})";
    count('(:Page)');
    for (const { subject, value, qualifiers, evidence } of facts) {
      for (const edge of ['', '-[:SUBJECT]->()', '-[:VALUE]->()']) count(active + edge);
      count(`${active}-[:QUALIFIER]->()`, qualifiers.length);
      count('()-[:RELATED]->()', Number(value.type === 'entity'));
      for (const edge of ['', '-[:SUPPORTS]->()', '-[:ON_PAGE]->()'])
        count(`(:Evidence {live: true})${edge}`, evidence.length);
      this.terms.add(subject.id);
      for (const term of [value, ...qualifiers.map(({ value }) => value)]) this.terms.add(valueKey(term));
    }
  }

  /** Retracted facts keep their terms, so only a graph with none has just these. */
  async check(graph) {
    const total = async (pattern) =>
      (await graph.query(`MATCH ${pattern} RETURN count(*) AS n`, {}, { timeoutMs: 600_000 }))[0].n;
    for (const [pattern, expected] of Object.entries(this.counts))
      assert.equal(await total(pattern), expected, `the graph has a wrong count of ${pattern}`);
    if ((await graph.counts()).facts.retracted === 0)
      assert.equal((await total('(:Entity)')) + (await total('(:Literal)')), this.terms.size);
  }
}

function newPages(expected) {
  let pages = 0;
  const next = () => {
    const write = inventedPage(pages++);
    expected.add(write);
    return write;
  };
  return { unit: 'facts', total: Number(options.facts), next, size: ({ facts }) => facts.length };
}

function edits(expected) {
  const history = inventedEdits(0);
  let last;
  const next = () => (last = history.next().value);
  return { unit: 'edits', total: Number(options.edits), next, size: () => 1, end: () => expected.add(last) };
}

function writeAll(graph, batches) {
  const writer = async () => {
    while (batches.length > 0) await graph.writePages(batches.shift());
  };
  return Promise.all(range(Number(options.writers)).map(writer));
}

/** Only `writePages` is timed, not the making of the pages. */
async function timeParts({ graph, pid }, folder, { unit, total, next, size }) {
  const parts = [];
  let done = 0;
  for (const part of range(PARTS)) {
    const [from, spent] = [done, { wall: 0, client: 0, server: 0 }];
    const end = (total * (part + 1)) / PARTS;
    while (done < end) {
      const batches = [];
      while (done < end && batches.length < BATCHES_AHEAD) {
        batches.push(range(Number(options.batch)).map(next));
        done += sum(batches.at(-1).map(size));
      }
      const [started, before] = [performance.now(), cpuMs(pid)];
      await writeAll(graph, batches);
      spent.wall += performance.now() - started;
      const after = cpuMs(pid);
      for (const side of ['client', 'server']) spent[side] += after[side] - before[side];
    }
    if (done === from) continue;
    const each = (ms) => Number((ms / (done - from)).toFixed(3));
    const row = {
      from,
      to: done,
      perSecond: Math.round((1000 * (done - from)) / spent.wall),
      clientCpuMs: each(spent.client),
      serverCpuMs: each(spent.server),
      peakRssMiB: Math.round(process.resourceUsage().maxRSS / 1024),
      diskMiB: mebibytes(await folderBytes(folder)),
    };
    parts.push(row);
    console.error(
      `${from} to ${done} ${unit}: ${row.perSecond} a second; CPU for each ${row.clientCpuMs} ms, and ${row.serverCpuMs} ms ` +
        `in the server; peak memory ${row.peakRssMiB} MiB; disk ${row.diskMiB} MiB`,
    );
  }
  return parts;
}

async function measure(name) {
  const folder = mkdtempSync(join(tmpdir(), 'factstream-bench-'));
  let store;
  try {
    store = await STORES[name](folder);
    const [{ pages }] = await store.graph.query('MATCH (p:Page) RETURN count(*) AS pages');
    assert.equal(pages, 0, 'the graph must be empty');
    const expected = new Expected();
    const workload = options.edits ? edits(expected) : newPages(expected);
    const parts = await timeParts(store, folder, workload);
    workload.end?.();
    await expected.check(store.graph);
    // The first part warms the compilers up.
    return { store: name, unit: workload.unit, early: parts[1] ?? parts[0], late: parts.at(-1), parts };
  } finally {
    await store?.graph.close();
    await store?.stop?.();
    rmSync(folder, { recursive: true, force: true });
  }
}

function table(results) {
  const rows = results.flatMap(({ store, unit, early, late }) =>
    [early, late].map((part) => ({
      Store: store,
      Size: `${part.from} to ${part.to} ${unit}`,
      'A second': part.perSecond,
      'Node CPU, ms each': part.clientCpuMs,
      'Server CPU, ms each': part.serverCpuMs,
      'Node peak, MiB': part.peakRssMiB,
      'Disk, MiB': part.diskMiB,
    })),
  );
  return markdownTable(rows);
}

for (const name of options.store) assert(Object.hasOwn(STORES, name), '--store must be neo4j or embedded');
for (const name of ['facts', 'edits', 'batch', 'writers'])
  assert.match(options[name] ?? '1', /^[1-9]\d*$/, `--${name} must be a whole number above 0`);
const results = [];
for (const name of options.store) results.push(await measure(name));
console.log(
  options.json ? JSON.stringify(results) : `${table(results)}\nAll counts of nodes and edges are right.`,
);
