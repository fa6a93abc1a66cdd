// How the benchmarks take their figures, and print them.
import { readFileSync } from 'node:fs';
import { readdir, stat } from 'node:fs/promises';
import { join } from 'node:path';

/** Linux's USER_HZ. */
const TICKS_A_SECOND = 100;

export const mebibytes = (bytes) => Math.round(bytes / 2 ** 20);

/** The user and system time of a process so far. Only on Linux. */
export function cpuSeconds(pid) {
  // The command's name, in brackets, may hold spaces.
  const fields = readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ').at(-1).split(' ');
  return (Number(fields[11]) + Number(fields[12])) / TICKS_A_SECOND;
}

/** The folder may be in use, so what goes missing counts as nothing. */
export async function folderBytes(folder) {
  const names = await readdir(folder, { recursive: true }).catch(() => []);
  const sizes = await Promise.all(names.map((name) => stat(join(folder, name)).catch(() => ({ size: 0 }))));
  return sizes.reduce((total, { size }) => total + size, 0);
}

/** The first row's keys name the columns. */
export function markdownTable(rows) {
  if (!rows.length) return '';
  const names = Object.keys(rows[0]);
  return [names, names.map(() => '---'), ...rows.map((row) => names.map((name) => row[name]))]
    .map((cells) => `| ${cells.join(' | ')} |`)
    .join('\n');
}
