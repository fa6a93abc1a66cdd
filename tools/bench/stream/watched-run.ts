import { ok } from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { Writable } from 'node:stream';
import { pathToFileURL } from 'node:url';
import { attempt, sum, sumBy } from 'es-toolkit';
import { execa } from 'execa';
import type { openDumpIndex } from '../../../connectors/wikidata/dump-index.js';
import { inRepository } from '../../workspace.js';
import { cpuSeconds, folderBytes, mebibytes } from '../figures.js';

const SAMPLE_MS = 1000;

/** In bytes: the worker with its tensor processes, those alone, and the data folder. */
type Sizes = Record<'memory' | 'tensors' | 'disk', number>;

export interface WatchedRun {
  seconds: number;
  /** Of the worker and its tensor processes, on Linux. */
  cpuSeconds: number;
  built: number;
  /** The most that was seen between two times, in MiB. */
  peak: (kind: keyof Sizes, from?: number, to?: number) => number | '–';
}

/** Hears an empty message at the start and then each one of the log, and can feed or stop the run. */
type Listener = (message: string, run: { seconds: number; input: Writable; stop: () => void }) => void;

async function sizesOf(pid: number | undefined, data: string, spent: Map<number, number>): Promise<Sizes> {
  const { stdout } = await execa({ lines: true })`ps -A -o pid=,ppid=,rss=`;
  const rows = stdout.map((row) => row.trim().split(/\s+/).map(Number));
  for (const [own = 0, parent] of rows) if (own === pid || parent === pid) noteCpu(own, spent);
  const resident = (column: number): number =>
    sumBy(rows, (row) => (row[column] === pid ? 1024 * Number(row[2]) : 0));
  return { memory: resident(0) + resident(1), tensors: resident(1), disk: await folderBytes(data) };
}

/** A process that has ended keeps its last reading. */
function noteCpu(pid: number, spent: Map<number, number>): void {
  attempt(() => spent.set(pid, cpuSeconds(pid)));
}

/** Indexes the dump as that checkout does, and gives its command line. */
async function prepare(checkout: string, dump: string, data: string): Promise<string> {
  const indexing = pathToFileURL(resolve(checkout, 'dist/connectors/wikidata/dump-index.js')).href;
  const own = (await import(indexing)) as { openDumpIndex: typeof openDumpIndex };
  await (await own.openDumpIndex(dump, join(data, 'wikidata'))).close();
  const manifest = readFileSync(resolve(checkout, 'package.json'), 'utf8');
  return resolve(checkout, (JSON.parse(manifest) as { bin: { factstream: string } }).bin.factstream);
}

/** `factstream run`, with its memory and its data folder sampled each second. Indexing the dump is not timed. */
export async function watchedRun(
  data: string,
  dump: string,
  args: string[],
  { checkout = inRepository(), listen }: { checkout?: string; listen?: Listener } = {},
): Promise<WatchedRun> {
  const factstream = await prepare(checkout, dump, data);
  const started = performance.now();
  const seconds = (): number => (performance.now() - started) / 1000;
  const child = execa({
    stdout: 'ignore',
    reject: false,
  })`${process.execPath} ${factstream} run --data ${data}
    --wikidata ${dump} --no-serve --strict --log-format json ${args}`;
  const samples: (Sizes & { at: number })[] = [];
  const spent = new Map<number, number>();
  const timer = setInterval(
    () => void sizesOf(child.pid, data, spent).then((sizes) => samples.push({ ...sizes, at: seconds() })),
    SAMPLE_MS,
  );
  const tell = (message: string): void =>
    listen?.(message, {
      seconds: seconds(),
      input: child.stdin,
      stop: () => child.stdin.end(() => child.kill()),
    });
  let built = 0;
  tell('');
  for await (const line of child.iterable({ from: 'stderr' })) {
    built = Number(/Done after.*?([\d,]+) revisions? built/.exec(line)?.[1]?.replaceAll(',', '') ?? built);
    for (const pid of spent.keys()) noteCpu(pid, spent);
    tell(line);
  }
  clearInterval(timer);
  const { failed, stderr } = await child;
  ok(!failed || child.killed, `factstream failed:\n${stderr.slice(-1000)}`);
  return {
    seconds: seconds(),
    cpuSeconds: sum([...spent.values()]),
    built,
    peak(kind, from = 0, to = Infinity) {
      const within = samples.filter(({ at }) => at > from && at <= to);
      return within.length ? mebibytes(Math.max(...within.map((sample) => sample[kind]))) : '–';
    },
  };
}
