/**
 * One `build` worker against several, on Kafka and Neo4j: pages a second, and where the CPU time went.
 * Each worker, with its tensor process, is pinned to a core. The servers are not. Needs Linux, and `npm run build`.
 */
import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { availableParallelism, cpus, tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { Command } from 'commander';
import { wholeNumber } from '../../dist/src/app/cli/options.js';
import { withWiring } from '../../dist/src/app/wiring.js';
import { range, sum } from '../../dist/src/core/lists.js';
import { readStatus } from '../../dist/src/monitor/status.js';
import { SILENT } from '../../dist/src/core/ports/logger.js';
import { Servers } from '../drills/servers.js';
import { cpuSeconds, markdownTable } from './figures.js';

const MAIN = fileURLToPath(new URL('../../dist/src/app/cli/main.js', import.meta.url));
const POLL_MS = 500;
const APPEND_RECORDS = 200;
/** An untimed run on this many comes first, so that the servers' JVMs are warm for both timed ones. */
const WARM_UP_REVISIONS = 100;

const options = new Command('node scripts/bench/workers.js')
  .requiredOption('--input <file>', 'the revisions')
  .requiredOption('--wikidata <file>', 'the dump')
  .option('--workers <n>', 'how many to set against one', wholeNumber(2), 2)
  .option('--revisions <n>', 'only the first so many', wholeNumber(1))
  .option('--device <name>', 'where tensors run', 'auto')
  .parse()
  .opts();
if (options.workers > availableParallelism())
  throw new Error(`There are only ${availableParallelism()} cores`);

const folder = mkdtempSync(join(tmpdir(), 'factstream-workers-'));
/** Holds the dump's index, which each worker gets a copy of, and the input as an embedded topic. */
const STAGING = join(folder, 'staging');
const servers = new Servers({ folder: join(folder, 'servers') });
const children = new Set();
process.on('exit', () => children.forEach((child) => child.kill('SIGKILL')));
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => process.exit(1));

/** Of the machine's cores, those that this process may use. */
const CORES = /Cpus_allowed_list:\s*(.+)/
  .exec(readFileSync('/proc/self/status', 'utf8'))[1]
  .split(',')
  .flatMap((span) => {
    const [first, last = first] = span.split('-').map(Number);
    return range(last - first + 1).map((i) => first + i);
  });

const childrenOf = (pid) => readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8').match(/\d+/g) ?? [];

/** So far, by column. The producer is this process, which stands in for `ingest`. */
function cpuOf(workers) {
  const pids = workers.map(({ pid }) => pid);
  const columns = {
    Workers: pids,
    Tensors: pids.flatMap(childrenOf),
    Kafka: [servers.pid('kafka')],
    Neo4j: [servers.pid('neo4j')],
    Producer: [process.pid],
  };
  return Object.entries(columns).map(([name, own]) => [name, sum(own.map(cpuSeconds))]);
}

function start(core, args, prefix) {
  const { kafka, neo4j } = servers.addresses;
  const where = ['--kafka', kafka, '--neo4j', neo4j, '--kafka-topic-prefix', prefix, '--log-level', 'warn'];
  const child = spawn('taskset', ['--cpu-list', core, process.execPath, MAIN, ...args, ...where], {
    stdio: ['ignore', 'ignore', 'inherit'],
  });
  children.add(child);
  return Object.assign(child, { ended: once(child, 'exit').finally(() => children.delete(child)) });
}

async function until(condition, workers) {
  while (!(await condition())) {
    if (workers.some((worker) => !children.has(worker))) throw new Error('A worker ended');
    await sleep(POLL_MS);
  }
}

async function copyRevisions(from, to, most) {
  const batch = [];
  for await (const record of from.read('revisions')) {
    if (batch.push(record) === APPEND_RECORDS) await to.append('revisions', batch.splice(0));
    if (--most === 0) break;
  }
  await to.append('revisions', batch);
}

/** Timed from the first append to the last commit, with the workers already in their group. */
async function measure(count, name, staged, most = options.revisions ?? Infinity) {
  await servers.prepare();
  const prefix = `${name}.`;
  const settings = { ...servers.addresses, kafkaTopicPrefix: prefix };
  return withWiring(settings, SILENT, async (wiring) => {
    const [log, graph] = [await wiring.log(), await wiring.graph()];
    const workers = CORES.slice(0, count).map((core) => {
      const data = join(folder, `${name}-${core}`);
      cpSync(join(STAGING, 'wikidata'), join(data, 'wikidata'), { recursive: true });
      return start(core, ['build', '--data', data, '--model', 'starter', '--device', options.device], prefix);
    });
    await until(async () => (await servers.members(`${prefix}build.revisions`)).length === count, workers);

    const [before, started] = [cpuOf(workers), performance.now()];
    await copyRevisions(staged, log, most);
    await until(async () => !(await log.progress('revisions', 'build')).lag, workers);
    const seconds = (performance.now() - started) / 1000;
    const spent = cpuOf(workers).map(([column, cpu], i) => [
      `${column} CPU s`,
      (cpu - before[i][1]).toFixed(1),
    ]);

    const { revisions, facts, deadLetters } = await readStatus(log, graph);
    for (const worker of workers) worker.kill('SIGTERM');
    await Promise.all(workers.map(({ ended }) => ended));
    return {
      Workers: count,
      Revisions: revisions,
      Facts: facts.active,
      'Dead letters': deadLetters,
      Seconds: seconds.toFixed(1),
      'Revisions a second': (revisions / seconds).toFixed(1),
      ...Object.fromEntries(spent),
    };
  });
}

try {
  await withWiring({ data: STAGING, wikidata: options.wikidata }, SILENT, async (wiring) => {
    await wiring.knowledgeBase('adopt');
    execFileSync(process.execPath, [MAIN, 'ingest', '--input', options.input, '--data', STAGING], {
      stdio: 'inherit',
    });
    const staged = await wiring.log();
    await measure(
      options.workers,
      'warm-up',
      staged,
      Math.min(WARM_UP_REVISIONS, options.revisions ?? Infinity),
    );
    const rows = [await measure(1, 'one', staged), await measure(options.workers, 'several', staged)];
    console.log(
      `${cpus()[0].model}, ${CORES.length} cores, Node ${process.version}\n\n${markdownTable(rows)}`,
    );
    for (const column of ['Revisions', 'Facts'])
      assert.equal(rows[1][column], rows[0][column], `The two runs differ in their ${column.toLowerCase()}`);
  });
} finally {
  await servers.close();
  rmSync(folder, { recursive: true, force: true });
}
