import { ok } from 'node:assert/strict';
import { join } from 'node:path';
import type { Writable } from 'node:stream';
import { sumBy } from 'es-toolkit';
import { execa } from 'execa';
import { openDumpIndex } from '../../../connectors/wikidata/dump-index.js';
import { FACTSTREAM } from '../../workspace.js';
import { folderBytes, mebibytes } from '../figures.js';

const SAMPLE_MS = 1000;

/** In bytes: the worker with its tensor processes, those alone, and the data folder. */
type Sizes = Record<'memory' | 'tensors' | 'disk', number>;

export interface WatchedRun {
  seconds: number;
  built: number;
  /** The most that was seen between two times, in MiB. */
  peak: (kind: keyof Sizes, from?: number, to?: number) => number | '–';
}

/** Hears an empty message at the start and then each one of the log, and can feed or stop the run. */
type Listener = (message: string, run: { seconds: number; input: Writable; stop: () => void }) => void;

async function sizesOf(pid: number | undefined, data: string): Promise<Sizes> {
  const { stdout } = await execa({ lines: true })`ps -A -o pid=,ppid=,rss=`;
  const rows = stdout.map((row) => row.trim().split(/\s+/).map(Number));
  const resident = (column: number): number =>
    sumBy(rows, (row) => (row[column] === pid ? 1024 * Number(row[2]) : 0));
  return { memory: resident(0) + resident(1), tensors: resident(1), disk: await folderBytes(data) };
}

/** `factstream run`, with its memory and its data folder sampled each second. Indexing the dump is not timed. */
export async function watchedRun(
  data: string,
  dump: string,
  args: string[],
  listen?: Listener,
): Promise<WatchedRun> {
  await (await openDumpIndex(dump, join(data, 'wikidata'))).close();
  const started = performance.now();
  const seconds = (): number => (performance.now() - started) / 1000;
  const child = execa({
    stdout: 'ignore',
    reject: false,
  })`${process.execPath} ${FACTSTREAM} run --data ${data}
    --wikidata ${dump} --no-serve --strict --log-format json ${args}`;
  const samples: (Sizes & { at: number })[] = [];
  const timer = setInterval(
    () => void sizesOf(child.pid, data).then((sizes) => samples.push({ ...sizes, at: seconds() })),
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
    tell(line);
  }
  clearInterval(timer);
  const { failed, stderr } = await child;
  ok(!failed || child.killed, `factstream failed:\n${stderr.slice(-1000)}`);
  return {
    seconds: seconds(),
    built,
    peak(kind, from = 0, to = Infinity) {
      const within = samples.filter(({ at }) => at > from && at <= to);
      return within.length ? mebibytes(Math.max(...within.map((sample) => sample[kind]))) : '–';
    },
  };
}
