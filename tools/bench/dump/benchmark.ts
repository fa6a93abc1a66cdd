import assert from 'node:assert/strict';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { execa } from 'execa';
import { openExistingIndex } from '../../../connectors/wikidata/dump-index.js';
import { folderBytes, mebibytes, type Figures } from '../figures.js';
import { writeRepeats } from './repeats.js';

const INDEXER = fileURLToPath(new URL('indexer.js', import.meta.url));
const POLL_MS = 20;

/** The shell's `time` counts the CPU of all a command's threads. */
async function timed(
  script: string,
  ...args: string[]
): Promise<{ wall: number; cpu: number; stdout: string }> {
  const env = { TIMEFORMAT: '%R %U %S', LC_ALL: 'C' };
  const { stdout, stderr } = await execa('bash', ['-c', `time ${script}`, 'bash', ...args], { env });
  const [wall = 0, user = 0, system = 0] = stderr.split('\n').at(-1)!.split(' ').map(Number);
  return { wall, cpu: user + system, stdout };
}

const figureIn = (log: string, form: RegExp): number => Number(form.exec(log)?.[1]?.replaceAll(',', '') ?? 0);

async function identityIn(folder: string): Promise<string | undefined> {
  const index = openExistingIndex(folder)!;
  const identity = index.identity();
  await index.close();
  return identity;
}

async function killOnceWritten(dump: string, folder: string, bytes: number): Promise<void> {
  const child = execa(process.execPath, [INDEXER, dump, folder], { reject: false });
  while (child.exitCode === null && !child.signalCode && (await folderBytes(folder)) < bytes)
    await sleep(POLL_MS);
  child.kill('SIGKILL');
  assert.equal((await child).signal, 'SIGKILL', 'The build ended before it could be killed');
}

/** Indexing beside `gzip -dc`, and once more with a kill halfway, which must give the same index. */
export async function dump(
  options: { entities: string; gigabytes: number },
  folder: string,
): Promise<Figures[][]> {
  const [file, whole, killed] = [join(folder, 'dump.json.gz'), join(folder, 'whole'), join(folder, 'killed')];
  const { bytes, entities } = await writeRepeats(options.entities, file, options.gigabytes * 1e9);
  const index = (into: string): ReturnType<typeof timed> =>
    timed('"$@"', process.execPath, INDEXER, file, into);
  const [gzip, built] = [await timed('gzip -dc "$1" > /dev/null', file), await index(whole)];
  const indexBytes = await folderBytes(whole);
  await killOnceWritten(file, killed, indexBytes / 2);
  const resumed = await index(killed);
  assert.equal(await identityIn(killed), await identityIn(whole), 'The resumed index is another');
  const runs = { 'gzip -dc': gzip, Indexing: built, 'Resuming after a kill halfway': resumed };
  return [
    Object.entries(runs).map(([Step, { wall, cpu }]) => ({
      Step,
      Seconds: wall.toFixed(1),
      'CPU seconds': cpu.toFixed(1),
      'MB a second': Math.round(bytes / 1e6 / wall),
      "Of gzip's speed": (gzip.wall / wall).toFixed(2),
      'The same by CPU': (gzip.cpu / cpu).toFixed(2),
    })),
    [
      {
        'Unpacked MB': Math.round(bytes / 1e6),
        Entities: entities,
        'Left out': figureIn(built.stdout, /Left out ([\d,]+)/),
        'Resumed after line': figureIn(resumed.stdout, /after line (\d+)/),
        'Index MiB': mebibytes(indexBytes),
        'Peak MiB': mebibytes(1024 * figureIn(built.stdout, /Peak memory: (\d+)/)),
      },
    ],
  ];
}
