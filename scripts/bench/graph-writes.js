// Times writes into a new graph: new pages as it grows, or successive edits of one large page. Then checks its counts.
// Usage: node scripts/bench/graph-writes.js [--store embedded|neo4j] [--facts N | --edits N] [--batch N] [--json]
import assert from 'node:assert/strict';
import { mkdtempSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { openEmbeddedGraph } from '../../dist/connectors/embedded/graph.js';
import { openNeo4jGraph } from '../../dist/connectors/neo4j/graph.js';
import { valueKey } from '../../dist/src/facts/identity.js';
import { range, sum } from '../../dist/src/lists.js';
import { startNeo4j } from '../servers/neo4j.js';
import { runningServer } from '../servers/server-process.js';
import { inventedEdits, inventedPage } from './invented-pages.js';

/** A run is reported in this many equal parts: of a million facts, the second lies around 100,000. */
const PARTS = 15;
const MIB = 2 ** 20;

const { values: options } = parseArgs({
  options: {
    store: { type: 'string', default: 'embedded' },
    facts: { type: 'string', default: '1000000' },
    edits: { type: 'string' },
    batch: { type: 'string', default: '64' },
    json: { type: 'boolean', default: false },
  },
});

const STORES = {
  embedded: async (folder) => ({ graph: await openEmbeddedGraph(folder), stop: async () => {} }),
  async neo4j(folder) {
    const { address, kill } = await startNeo4j({
      folder,
      settings: { 'server.memory.pagecache.size': '2g' },
    });
    return { graph: await openNeo4jGraph({ uri: address }), stop: kill, pid: runningServer(folder).pid };
  },
};

/** Of this process, and on Linux of the server too. */
function cpuMs(pid) {
  const { user, system } = process.cpuUsage();
  const fields =
    pid && process.platform === 'linux' ? readFileSync(`/proc/${pid}/stat`, 'utf8').split(' ') : [];
  return { client: (user + system) / 1000, server: 10 * sum(fields.slice(13, 15).map(Number)) };
}

function folderBytes(folder) {
  const sizeOf = (name) => statSync(join(folder, name), { throwIfNoEntry: false })?.size ?? 0;
  return sum(readdirSync(folder, { recursive: true }).map(sizeOf));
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

/** Only `writePages` is timed, not the making of the pages. */
async function timeParts({ graph, pid }, folder, { unit, total, next, size }) {
  const parts = [];
  let done = 0;
  for (const part of range(PARTS)) {
    const [from, spent] = [done, { wall: 0, client: 0, server: 0 }];
    while (done < (total * (part + 1)) / PARTS) {
      const writes = range(Number(options.batch)).map(next);
      const [started, before] = [performance.now(), cpuMs(pid)];
      await graph.writePages(writes);
      const after = cpuMs(pid);
      spent.wall += performance.now() - started;
      for (const side of ['client', 'server']) spent[side] += after[side] - before[side];
      done += sum(writes.map(size));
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
      diskMiB: Math.round(folderBytes(folder) / MIB),
    };
    parts.push(row);
    console.error(
      `${from} to ${done} ${unit}: ${row.perSecond} a second; CPU for each ${row.clientCpuMs} ms, and ${row.serverCpuMs} ms ` +
        `in the server; peak memory ${row.peakRssMiB} MiB; disk ${row.diskMiB} MiB`,
    );
  }
  return parts;
}

assert(Object.hasOwn(STORES, options.store), '--store must be embedded or neo4j');
const folder = mkdtempSync(join(tmpdir(), 'factstream-bench-'));
let store;
try {
  store = await STORES[options.store](folder);
  const expected = new Expected();
  const workload = options.edits ? edits(expected) : newPages(expected);
  const parts = await timeParts(store, folder, workload);
  workload.end?.();
  await expected.check(store.graph);
  // The first part warms the compilers up.
  const [early, late] = [parts[1] ?? parts[0], parts.at(-1)];
  const { unit } = workload;
  const around = ({ from, to, perSecond }) => `${perSecond} ${unit} a second from ${from} to ${to}`;
  console.log(
    options.json
      ? JSON.stringify({ store: options.store, unit, early, late, parts })
      : `${options.store}: ${around(early)}, and ${around(late)}. All counts of nodes and edges are right.`,
  );
} finally {
  await store?.graph.close();
  await store?.stop();
  rmSync(folder, { recursive: true, force: true });
}
