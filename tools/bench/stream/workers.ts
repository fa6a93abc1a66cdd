import { deepEqual, ok } from 'node:assert/strict';
import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { mapValues, range, sumBy } from 'es-toolkit';
import { execa } from 'execa';
import { withWiring } from '../../../src/app/wiring.js';
import { BUILDERS, type Log, type Message } from '../../../src/core/ports/log.js';
import { SILENT } from '../../../src/core/ports/logger.js';
import { readStatus } from '../../../src/monitor/status.js';
import { Servers } from '../../drills/servers.js';
import { FACTSTREAM } from '../../workspace.js';
import { cpuSeconds, type Figures } from '../figures.js';
import type { StreamBenchmark } from './benchmarks.js';

const factstream = [process.execPath, FACTSTREAM];
const run = execa({ stderr: 'inherit', reject: false });

const POLL_MS = 500;
const APPEND_RECORDS = 200;
/** An untimed run on this many comes first, so that the servers' JVMs are warm for both timed ones. */
const WARM_UP_REVISIONS = 100;

/** Of the machine's cores, those that this process may use. */
function allowedCores(): number[] {
  const spans =
    /Cpus_allowed_list:\s*(.+)/.exec(readFileSync('/proc/self/status', 'utf8'))?.[1]?.split(',') ?? [];
  return spans
    .map((span) => span.split('-').map(Number))
    .flatMap(([first = 0, last = first]) => range(first, last + 1));
}

const childrenOf = (pid: number): number[] =>
  readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8').match(/\d+/g)?.map(Number) ?? [];

async function copyRevisions(from: Log, to: Log, most: number): Promise<void> {
  const batch: Message[] = [];
  for await (const record of from.read('revisions')) {
    if (batch.push(record) === APPEND_RECORDS) await to.append('revisions', batch.splice(0));
    if (--most === 0) break;
  }
  await to.append('revisions', batch);
}

/** One `build` worker against two, on Kafka and Neo4j. Each worker is pinned to a core, so this needs Linux. */
export const workers: StreamBenchmark = async ({ revisions, wikidata }, folder) => {
  const cores = allowedCores();
  ok(cores.length > 1, 'Two workers need two cores');
  // It holds the dump's index, which each worker gets a copy of, and the input as an embedded topic.
  const staging = join(folder, 'staging');
  const servers = new Servers(join(folder, 'servers'));

  /** Timed from the first append to the last commit, with the workers already in their group. */
  async function measure(name: string, count: number, staged: Log, most = Infinity): Promise<Figures> {
    await servers.prepare();
    const { kafka, neo4j } = servers.addresses;
    return withWiring({ kafka, neo4j, kafkaTopicPrefix: `${name}.` }, SILENT, async (wiring) => {
      const [log, graph] = [await wiring.log(), await wiring.graph()];
      const builders = cores.slice(0, count).map((core) => {
        const data = join(folder, `${name}-${core}`);
        cpSync(join(staging, 'wikidata'), join(data, 'wikidata'), { recursive: true });
        return run`taskset --cpu-list ${core} ${factstream} build --data ${data} --model starter
          --kafka ${kafka} --kafka-topic-prefix ${name}. --neo4j ${neo4j} --log-level warn`;
      });
      const hasEnded = (): boolean => builders.some((one) => (one.exitCode ?? one.signalCode) !== null);
      async function until(condition: () => Promise<boolean>): Promise<void> {
        for (; !(await condition()); await sleep(POLL_MS)) ok(!hasEnded(), 'A worker ended');
      }
      function cpuSoFar(): Record<string, number> {
        const pids = builders.flatMap(({ pid }) => pid ?? []);
        const spenders = {
          'Workers CPU s': pids,
          'Tensors CPU s': pids.flatMap(childrenOf),
          'Kafka CPU s': [servers.get('kafka').pid],
          'Neo4j CPU s': [servers.get('neo4j').pid],
          'Producer CPU s': [process.pid],
        };
        return mapValues(spenders, (own) => sumBy(own, cpuSeconds));
      }

      await until(async () => (await servers.members(`${name}.build.revisions`)).length === count);
      const [before, started] = [cpuSoFar(), performance.now()];
      await copyRevisions(staged, log, most);
      await until(async () => !(await log.progress('revisions', BUILDERS)).lag);
      const seconds = (performance.now() - started) / 1000;
      const spent = mapValues(cpuSoFar(), (cpu, column) => (cpu - (before[column] ?? 0)).toFixed(1));
      const status = await readStatus(log, graph);
      for (const builder of builders) builder.kill();
      await Promise.all(builders);
      return {
        Workers: count,
        Revisions: status.revisions,
        Facts: status.facts.active,
        'Dead letters': status.deadLetters,
        Seconds: seconds.toFixed(1),
        'Revisions a second': (status.revisions / seconds).toFixed(1),
        ...spent,
      };
    });
  }

  return withWiring({ data: staging, wikidata }, SILENT, async (wiring) => {
    wiring.keep(servers);
    await wiring.knowledge.open('adopt');
    await execa`${factstream} ingest --input ${revisions} --data ${staging}`;
    const staged = await wiring.log();
    await measure('warm-up', 2, staged, WARM_UP_REVISIONS);
    const [one, two] = [await measure('one', 1, staged), await measure('two', 2, staged)];
    deepEqual([two.Revisions, two.Facts], [one.Revisions, one.Facts], 'The two runs built other graphs');
    return [[one, two]];
  });
};
