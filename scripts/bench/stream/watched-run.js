import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { sum } from '../../../dist/src/core/lists.js';
import { folderBytes, mebibytes } from '../figures.js';

const MAIN = fileURLToPath(new URL('../../../dist/src/app/cli/main.js', import.meta.url));
const SAMPLE_MS = 1000;

/** The resident bytes of a process with its children, and of those alone. */
async function residentBytes(pid) {
  const { stdout } = await promisify(execFile)('ps', ['-A', '-o', 'pid=,ppid=,rss=']);
  const rows = stdout.split('\n').map((row) => row.trim().split(/\s+/).map(Number));
  const where = (column) => sum(rows.filter((row) => row[column] === pid).map(([, , kib]) => kib * 1024));
  return { memory: where(0) + where(1), tensors: where(1) };
}

/** `factstream run`, with its memory and its data folder sampled each second. */
export function watchedRun(data, args, onMessage = () => {}) {
  const started = performance.now();
  const child = spawn(
    process.execPath,
    [MAIN, 'run', '--data', data, '--no-serve', '--strict', '--log-format', 'json', ...args],
    { stdio: ['pipe', 'ignore', 'pipe'] },
  );
  const [samples, messages] = [[], []];
  const seconds = () => (performance.now() - started) / 1000;
  createInterface(child.stderr).on('line', (line) => {
    messages.push(line.startsWith('{') ? JSON.parse(line).msg : line);
    onMessage(messages.at(-1));
  });
  const sample = async () => {
    const [resident, disk] = await Promise.all([residentBytes(child.pid), folderBytes(data)]);
    samples.push({ seconds: seconds(), ...resident, disk });
  };
  const timer = setInterval(sample, SAMPLE_MS);
  const ended = once(child, 'close').then(([code]) => {
    clearInterval(timer);
    if (code !== 0 && !child.killed) throw new Error(`factstream failed:\n${messages.slice(-5).join('\n')}`);
    const summary = messages.findLast((message) => message.startsWith('Done after'));
    const built = Number(/([\d,]+) revisions? built/.exec(summary)?.[1].replaceAll(',', '') ?? 0);
    return { seconds: seconds(), built, samples };
  });
  return { input: child.stdin, seconds, ended, stop: () => child.kill() };
}

/** The most that was seen of `memory`, `tensors` or `disk`, in MiB, between two times. */
export function peak(samples, kind, from = 0, to = Infinity) {
  const within = samples.filter(({ seconds }) => seconds > from && seconds <= to);
  return within.length ? mebibytes(Math.max(...within.map((sample) => sample[kind]))) : '–';
}
